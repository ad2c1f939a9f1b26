<script lang="ts">
  import type { DataCut } from '../api';
  import Notice from '../kit/Notice.svelte';
  import Prompt from '../kit/Prompt.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { counted, moment } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';

  let { study }: { study: string } = $props();

  let withdrawing = $state<string>();
  const cuts = loaded(() => backend.dataCuts(study));
  const newest = $derived(cuts.value?.find(({ is_withdrawn }) => !is_withdrawn));

  async function withdraw(cut: string, isWithdrawn: boolean, reason: string) {
    await backend.withdrawCut(cut, isWithdrawn, reason);
    await app.openStudy(study, undefined, 'study');
  }

  const hashes = ({ sources, sha256 }: DataCut) => [
    ...sources,
    ...(sha256 ? [{ file: 'The cut itself', sha256 }] : []),
  ];
</script>

<section class="cuts card">
  <h2>Data cuts</h2>
  <p class="soft small">Opening this study’s files again under the same name adds a cut. Earlier cuts never change.</p>
  {#if cuts.problem}<Notice kind="error">{cuts.problem.message}</Notice>{/if}
  {#each cuts.value ?? [] as cut (cut.id)}
    {const { id, imported_at, sources, is_withdrawn, fault } = $derived(cut)}
    <div class="cut">
      <details class="grow">
        <summary>
          {moment(imported_at)}, {counted(sources.length, 'file')}
          <span class="mono soft">{id}</span>
          {#if cut === newest}<span class="tag">Newest</span>{/if}
          {#if is_withdrawn}<span class="tag" data-tone="low">Withdrawn</span>{/if}
          {#if fault}<span class="tag" data-tone="very_low">Cannot be opened</span>{/if}
        </summary>
        {#if fault}<p class="source small">{fault}</p>{/if}
        {#each hashes(cut) as source (source)}
          <p class="source small">{source.file} <span class="mono soft" title="SHA-256">{source.sha256}</span></p>
        {/each}
      </details>
      {#if id === app.study?.data_cut}
        <span class="tag" data-tone="high">In view</span>
      {:else if !fault}
        <button class="link" onclick={() => app.openStudy(study, id)}>Open this cut</button>
      {/if}
      {#if is_withdrawn}
        <button
          class="link"
          onclick={() => withdraw(id, false, '').catch((error) => (app.problem = backend.asProblem(error)))}
        >
          Put back
        </button>
      {:else}
        <button class="link" onclick={() => (withdrawing = id)}>Withdraw…</button>
      {/if}
    </div>
  {/each}
</section>

{#if withdrawing}
  {const cut = $derived(withdrawing)}
  <Prompt
    title="Withdraw this data cut?"
    about="It will answer no new question. Its file and its answers are kept, and it can be put back."
    label="Reason, for the audit trail"
    verb="Withdraw"
    onsubmit={(reason) => withdraw(cut, true, reason)}
    onclose={() => (withdrawing = undefined)}
  />
{/if}

<style>
  section {
    padding: 13px 18px 6px;
  }

  h2 + p {
    margin-bottom: 8px;
  }

  .cut {
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding: 7px 0;
    border-top: 1px solid var(--line);
  }

  summary {
    cursor: pointer;
  }

  .source {
    margin: 3px 0 0 14px;
    overflow-wrap: anywhere;
  }
</style>
