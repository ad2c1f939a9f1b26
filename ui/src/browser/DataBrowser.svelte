<script lang="ts">
  import type { StudySummary } from '../api';
  import { app } from '../lib/app.svelte';
  import { count } from '../lib/format';
  import Dataset from './Dataset.svelte';

  let { study }: { study: StudySummary } = $props();

  let tab = $state<'variables' | 'rows'>('variables');

  const named = (wanted?: string) => study.datasets.find(({ name }) => name === wanted);
  const dataset = $derived(named(app.dataset) ?? named('ADSL') ?? named('DM') ?? study.datasets[0]);
</script>

<div class="browser">
  <nav aria-label="Datasets">
    {#each study.datasets as each (each.name)}
      <button title={each.label} aria-current={each === dataset} onclick={() => app.browse(each.name)}>
        <span class="row">
          <strong class="grow clip">{each.name}</strong>
          <span class="soft small figures">{count(each.rows)}</span>
        </span>
        <span class="soft small two-lines">{each.label}</span>
      </button>
    {/each}
  </nav>
  {#if dataset}
    {#key dataset.name}<Dataset {dataset} bind:tab />{/key}
  {/if}
</div>

<style>
  .browser {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(156px, 15vw, 240px) minmax(0, 1fr);
    height: 100%;
  }

  nav {
    padding: 16px 8px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
  }

  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    width: 100%;
    padding: 5px 9px;
    border-radius: 7px;
    outline-offset: -2px;
    line-height: 1.4;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-current='true'] {
    color: var(--accent);
    background: var(--accent-wash);
  }

  strong {
    font-size: 13px;
    font-weight: 580;
  }
</style>
