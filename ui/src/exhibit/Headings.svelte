<!-- A table's heading rows. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import type { GridColumn, Opens } from '../api';
  import type { Sort } from '../lib/exhibit';
  import Cell from './Cell.svelte';

  type Props = {
    columns: GridColumn[];
    /** Each column's longest text. Lines that come into view later must not move the columns. */
    struts: string[];
    sort: Sort | null;
    onsort?: (column: number) => void;
    onopen?: (opens: Opens, about: string) => void;
  };
  let { columns, struts, sort, onsort, onopen }: Props = $props();

  const spans = $derived(
    columns.flatMap(({ over }, place) => {
      const isSame = (other?: GridColumn) => other && other.over?.heading === over?.heading;
      return isSame(columns[place - 1]) ? [] : [{ over, size: columns.filter(isSame).length }];
    }),
  );
</script>

{#snippet aside({ aside: cell, heading }: GridColumn)}
  {#if cell}<small><Cell {cell} onopen={onopen && ((opens) => onopen(opens, heading))} /></small>{/if}
{/snippet}

{#if spans.length > 1}
  <tr class="over">
    {#each spans as { over, size }, place (place)}
      {#if over}<th scope="colgroup" colspan={size}>{over.heading}{@render aside(over)}</th>
      {:else}<td colspan={size}></td>{/if}
    {/each}
  </tr>
{/if}
<tr>
  {#each columns as column, place (place)}
    {const order = $derived(sort?.column === place ? (sort.descending ? 'descending' : 'ascending') : undefined)}
    <th scope="col" class={{ numeric: column.is_numeric, under: column.over }} aria-sort={order}>
      {#if onsort}
        <button class="sort" onclick={() => onsort(place)}>
          {column.heading}
          {#if order === 'ascending'}<ArrowUp />{:else if order}<ArrowDown />{/if}
        </button>
      {:else}{column.heading}{/if}
      {@render aside(column)}
      <span class="strut" aria-hidden="true" data-text={struts[place]}></span>
    </th>
  {/each}
</tr>

<style>
  th,
  td {
    padding: 6px 7px;
    border-bottom: 1px solid var(--line-strong);
    background: var(--well);
    font-size: 12px;
    font-weight: 580;
    text-align: left;
    text-wrap: balance;
    vertical-align: bottom;
  }

  th:first-child {
    padding-left: 10px;
  }

  .numeric {
    text-align: right;
  }

  .over > * {
    padding-bottom: 0;
    border-bottom: 0;
    text-align: center;
  }

  .over th {
    border-left: 1px solid var(--line);
  }

  .under {
    padding-block: 0 2px;
    color: var(--ink-soft);
    font-weight: 500;
  }

  .sort {
    display: flex;
    align-items: end;
    gap: 3px;
    width: 100%;
    min-height: 24px;
    text-align: inherit;
  }

  .numeric .sort {
    flex-direction: row-reverse;
  }

  .sort:hover,
  [aria-sort] {
    color: var(--accent);
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 11.5px;
    font-weight: 400;
  }

  .strut::before {
    content: attr(data-text);
    display: block;
    max-width: 46ch;
    height: 0;
    overflow: hidden;
    font-size: 12.5px;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
    white-space: nowrap;
  }
</style>
