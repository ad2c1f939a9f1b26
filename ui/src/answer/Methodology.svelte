<script lang="ts">
  import type { Methodology } from '../api';
  import { duration, moment } from '../lib/format';
  import { STEPS } from '../lib/names';
  import SentToClaude from './SentToClaude.svelte';
  import Sql from './Sql.svelte';

  type Props = { methodology: Methodology; answered: string; ms: number; onrun: (sql: string) => void };
  let { methodology, answered, ms, onrun }: Props = $props();

  const READERS: Record<string, string> = {
    'built-in': 'The built-in reader, on this computer',
    claude: 'Claude',
    reviewer: 'Not read: this is your own SQL',
  };

  const SECOND_READERS = {
    agreed: 'The built-in reader and Claude came to the same numbers',
    unchecked: 'Claude could not check it',
  };

  const facts = $derived(
    Object.entries({
      Question: [methodology.restated],
      Source: [methodology.data_source],
      Population: [methodology.population],
      Filters: methodology.filters_applied,
      Assumed: methodology.defaults,
      Statistics: methodology.methods ?? [],
      Model: methodology.model?.split('\n') ?? [],
      'Your corrections': methodology.corrections_applied,
      'Set aside': methodology.ignored_words,
      'Read by': [
        READERS[methodology.reader] ?? methodology.reader,
        ...(methodology.second_reader ? [SECOND_READERS[methodology.second_reader]] : []),
      ],
      'Data cut': [`${methodology.study}, ${methodology.data_cut}${methodology.synthetic ? ' (synthetic data)' : ''}`],
      Answered: [`${moment(answered)}, in ${duration(ms)}`],
    }).filter(([, lines]) => lines.some(Boolean)),
  );

  const parts = $derived([
    ...(methodology.parts ?? []),
    ...(methodology.values_sql
      ? [
          {
            title: methodology.model
              ? 'The rows that the model was fitted to'
              : 'Each subject’s values, for the statistics',
            sql: methodology.values_sql,
          },
        ]
      : []),
  ]);
  const unfolded = $state<Record<number, boolean>>({});
</script>

<div class="methodology stack">
  <dl>
    {#each facts as [name, lines] (name)}
      <dt class="caption">{name}</dt>
      {#each lines as line, index (index)}<dd>{line}</dd>{/each}
    {/each}
    {#if methodology.entities.length > 0}
      <dt class="caption">Terms matched</dt>
      {#each methodology.entities as entity (entity)}
        <dd>“{entity.text}” → {entity.resolved} <span class="tag">{entity.method}, {entity.score}</span></dd>
      {/each}
    {/if}
    <dt class="caption">Steps</dt>
    <dd class="steps small figures">
      {#each methodology.steps as time (time)}
        <span>{STEPS[time.step].name} <span class="soft">{duration(time.ms)}</span></span>
      {/each}
    </dd>
  </dl>
  {#if methodology.claude}<SentToClaude used={methodology.claude} />{/if}
  {#if methodology.sql && !methodology.parts}<Sql sql={methodology.sql} {onrun} />{/if}
  {#if parts.length > 0}
    <div class="parts">
      <p class="caption">{methodology.parts ? 'The SQL of each part' : 'Further SQL'}</p>
      {#each parts as { title, sql }, index (index)}
        <details bind:open={unfolded[index]}>
          <summary>{title}</summary>
          {#if unfolded[index]}<div class="stack"><Sql {sql} {onrun} /></div>{/if}
        </details>
      {/each}
    </div>
  {/if}
</div>

<style>
  dl {
    display: grid;
    grid-template-columns: 112px minmax(0, 1fr);
    align-items: baseline;
    gap: 4px 12px;
    font-size: 13px;
  }

  dd {
    grid-column: 2;
    overflow-wrap: anywhere;
  }

  summary {
    padding-block: 3px;
    font-size: 13px;
    cursor: pointer;
  }

  details .stack {
    margin-bottom: 8px;
  }

  .steps {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 16px;
  }
</style>
