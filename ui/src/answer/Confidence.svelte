<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleMinus from '@lucide/svelte/icons/circle-minus';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import type { Response } from '../api';
  import Meter from '../kit/Meter.svelte';
  import Notice from '../kit/Notice.svelte';
  import { CHECKS, OUTCOMES, SIGNALS, SIGNAL_ORDER } from '../lib/names';

  let { response }: { response: Response } = $props();

  const ICONS = { passed: CircleCheck, failed: CircleX, not_applicable: CircleMinus };
  const TONES = { passed: 'high', failed: 'very_low', not_applicable: undefined };
</script>

<div class="confidence stack">
  <p>{response.confidence_explanation}</p>
  {#if response.confidence_cap}<Notice kind="warning">{response.confidence_cap}</Notice>{/if}
  <table>
    <thead>
      <tr class="caption"><th>Signal</th><th>Score</th><th class="weight">Weight</th><th>Reason</th></tr>
    </thead>
    <tbody>
      {#each SIGNAL_ORDER as name (name)}
        {const signal = $derived(response.confidence_components[name])}
        {#if signal}
          <tr data-tone={signal.level}>
            <th scope="row">{SIGNALS[name]}</th>
            <td>
              <div class="row figures">
                <span class="grow"><Meter percent={signal.score} /></span>
                <span class="score">{signal.score}</span>
              </div>
            </td>
            <td class="weight figures soft">{signal.weight}%</td>
            <td class="soft">{signal.details}</td>
          </tr>
        {/if}
      {/each}
    </tbody>
  </table>
  {#if response.verification.length > 0}
    <table>
      <thead>
        <tr class="caption">
          <th>Verification check</th><th>Outcome</th><th class="weight">Share</th><th>Finding</th>
        </tr>
      </thead>
      <tbody>
        {#each response.verification as check (check.name)}
          {const Icon = $derived(ICONS[check.outcome])}
          <tr data-tone={TONES[check.outcome]}>
            <th scope="row">{CHECKS[check.name]}</th>
            <td><div class="outcome row"><Icon />{OUTCOMES[check.outcome]}</div></td>
            <td class="weight figures soft">{check.weight}%</td>
            <td class="soft">{check.details}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</div>

<style>
  .confidence {
    gap: 10px;
    padding: 12px 14px;
    border-radius: 8px;
    background: var(--well);
    font-size: 12.5px;
  }

  table {
    width: 100%;
    table-layout: fixed;
    border-spacing: 0;
  }

  th,
  td {
    padding: 2px 0;
    font-weight: 500;
    text-align: left;
    vertical-align: top;
  }

  td {
    font-weight: 400;
    overflow-wrap: anywhere;
  }

  th:nth-child(1) {
    width: 176px;
  }

  th:nth-child(2) {
    width: 112px;
  }

  .weight {
    width: 80px;
    padding-right: 18px;
    text-align: right;
  }

  .score {
    width: 3ch;
    font-weight: 600;
    text-align: right;
  }

  .outcome {
    gap: 5px;
    color: var(--tone, var(--ink-soft));
    font-weight: 520;
  }
</style>
