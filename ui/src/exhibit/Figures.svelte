<!-- A result of one row, which reads better as labelled figures than as a table. -->
<script lang="ts">
  import type { Grid } from '../api';
  import { type OnBehind, behindOf, countsIn } from '../lib/exhibit';
  import Cell from './Cell.svelte';

  let { grid, onopen }: { grid: Grid; onopen: OnBehind } = $props();
</script>

<dl class="result">
  {#each grid.lines[0]?.cells ?? [] as cell, place (place)}
    {const column = $derived(grid.columns[place])}
    <div>
      <dt class="caption">{column?.heading}</dt>
      <dd class="figures">
        <Cell {cell} onopen={(opens) => onopen(behindOf(opens, ''), [])} />
        {#if !countsIn(cell.text).share}<span class="soft">{column?.aside?.text}</span>{/if}
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 22px;
    padding: 9px 14px 8px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  dd {
    font-size: 18px;
    font-weight: 580;
    letter-spacing: -0.01em;
  }

  .soft {
    font-size: 12.5px;
    font-weight: 400;
  }
</style>
