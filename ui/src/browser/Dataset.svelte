<script lang="ts">
  import type { DatasetSummary, ValueFilter } from '../api';
  import Segments from '../kit/Segments.svelte';
  import { counted } from '../lib/format';
  import Rows from './Rows.svelte';
  import Variables from './Variables.svelte';

  let { dataset, tab = $bindable() }: { dataset: DatasetSummary; tab: 'variables' | 'rows' } = $props();

  let variable = $state<string>();
  let filters = $state.raw<ValueFilter[]>([]);

  function showRows(filter: ValueFilter) {
    filters = [filter];
    tab = 'rows';
  }
</script>

<div class="dataset">
  <div class="row">
    <div class="grow">
      <h1 class="clip">{dataset.name}</h1>
      <p class="soft clip">
        {[dataset.label, counted(dataset.rows, 'row'), counted(dataset.columns, 'variable')]
          .filter(Boolean)
          .join(' · ')}
      </p>
    </div>
    <Segments
      label="Show"
      options={{ variables: 'Variables', rows: 'Rows' }}
      value={tab}
      onpick={(next) => (tab = next)}
    />
  </div>
  {#if tab === 'variables'}
    <Variables dataset={dataset.name} bind:picked={variable} onfilter={showRows} />
  {:else}
    <Rows dataset={dataset.name} bind:filters />
  {/if}
</div>

<style>
  .dataset {
    display: flex;
    flex-direction: column;
    gap: 12px;
    min-height: 0;
    padding: 18px 20px 20px;
  }
</style>
