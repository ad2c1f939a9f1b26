<script lang="ts">
  import type { ValueFilter, Variable } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Meter from '../kit/Meter.svelte';
  import Notice from '../kit/Notice.svelte';
  import * as backend from '../lib/backend';
  import { count, counted, recorded } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import ColumnNote from './ColumnNote.svelte';

  type Props = { dataset: string; variable: Variable; onfilter: (filter: ValueFilter) => void };
  let { dataset, variable, onfilter }: Props = $props();

  const frequencies = loaded(() => backend.frequencies(dataset, variable.name));
  const listed = $derived(frequencies.value?.filter(({ value }) => value !== null).length ?? 0);
  const isWhole = $derived((frequencies.value ?? []).reduce((sum, { percent }) => sum + percent, 0) > 100 - 1e-9);

  const facts = $derived(
    Object.entries({
      Type: `${variable.kind}${variable.is_key ? ', part of the key' : ''}`,
      'Described by': variable.described_by ?? 'Nothing',
      'Distinct values': count(variable.distinct),
      'Missing in': variable.missing ? counted(variable.missing, 'row') : 'No row',
      Range: variable.range?.map(recorded).join(' to '),
    }).filter(([, value]) => value),
  );
</script>

<section class="detail stack" aria-label="Variable {variable.name}">
  <div>
    <h2>{variable.label ?? variable.name}</h2>
    <p class="mono soft">{dataset}.{variable.name}</p>
  </div>
  <dl>
    {#each facts as [name, value] (name)}
      <dt class="soft">{name}</dt>
      <dd>{value}</dd>
    {/each}
  </dl>
  <ColumnNote {dataset} column={variable.name} />

  {#if frequencies.problem}
    <Notice kind="error">{frequencies.problem.message}</Notice>
  {:else if frequencies.value}
    <div>
      <h3 class="caption">
        {isWhole ? 'Values' : `The ${listed} most frequent values`}, counted in rows. Click one to see them.
      </h3>
      <ul>
        {#each frequencies.value as frequency (frequency.value)}
          <li>
            <button class="value" onclick={() => onfilter({ variable: variable.name, value: frequency.value })}>
              <span class={{ soft: frequency.value === null }}>{frequency.value ?? '(missing)'}</span>
              <span class="figures">{count(frequency.rows)}</span>
              <span class="figures soft">{frequency.share}</span>
              <Meter percent={frequency.percent} />
            </button>
          </li>
        {/each}
      </ul>
    </div>
  {:else}
    <Busy>Counting the values</Busy>
  {/if}

  {#if variable.code_list.length > 0}
    <div>
      <h3 class="caption">Code list</h3>
      <dl>
        {#each variable.code_list as { code, decode }, index (index)}
          <dt class={{ wide: !decode || decode === code }}>{code}</dt>
          {#if decode && decode !== code}<dd class="soft">{decode}</dd>{:else}<dd class="unseen">{code}</dd>{/if}
        {/each}
      </dl>
    </div>
  {/if}
</section>

<style>
  .detail {
    position: relative;
    grid-auto-rows: max-content;
    gap: 16px;
    padding: 14px 18px;
    overflow-y: auto;
    font-size: 13px;
    overflow-wrap: anywhere;
  }

  h2 {
    font-size: 15px;
  }

  h3 {
    margin-bottom: 4px;
  }

  dl {
    display: grid;
    grid-template-columns: 108px minmax(0, 1fr);
    gap: 2px 10px;
  }

  .wide {
    grid-column: 1 / -1;
  }

  .value {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto 50px;
    gap: 2px 8px;
    width: calc(100% + 16px);
    margin: 0 -8px;
    padding: 4px 8px 6px;
    border-radius: 6px;
  }

  .value:hover {
    background: var(--well);
  }

  .figures {
    text-align: right;
  }

  .value > :global(.meter) {
    grid-column: 1 / -1;
  }
</style>
