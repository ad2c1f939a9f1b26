<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { type Behind, type Cell, type Sort, type Table, sorted } from '../lib/table';

  type Props = {
    table: Table;
    label: string;
    /** Takes the height that its parent has left, rather than a dozen rows. */
    fills?: boolean;
    /** With `onsort`, the caller sorts the rows. */
    sort?: Sort | null;
    onsort?: (sort: Sort | null) => void;
    onopen?: (behind: Behind) => void;
  };
  let { table, label, fills = false, sort = $bindable(null), onsort, onopen }: Props = $props();

  const ROW_HEIGHT = 30;
  const SPARE_ROWS = 8;
  const MOST_LETTERS = 56;
  // Long text gives way before a number is pushed out of view, unless the table must scroll sideways anyway.
  const SQUEEZED_LETTERS = 20;
  const WIDE_TABLE = 12;

  let scroller: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  let width = $state(0);
  let moreToRight = $state(false);

  const rows = $derived(onsort ? table.rows : sorted(table.rows, sort));
  const first = $derived(Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS));
  const visible = $derived(rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS));
  const hiddenBelow = $derived(Math.max(0, rows.length - first - visible.length));

  // Only the rows in view exist, so each column is sized from its longest text or it would shift while scrolling.
  const longest = (column: number, part: 'text' | 'aside') =>
    [...table.rows, table.total].reduce((most, row) => Math.max(most, row?.[column]?.[part]?.length ?? 0), 0);
  const sizes = $derived(
    table.headings.map(({ label, numeric }, column) => {
      const aside = longest(column, 'aside') * 0.9;
      const text = longest(column, 'text');
      const best = numeric ? text * 0.9 + aside : Math.min(MOST_LETTERS, text * 1.1);
      const least =
        numeric || table.headings.length > WIDE_TABLE ? best : Math.min(best, SQUEEZED_LETTERS, text * 0.95);
      const heading = label.length > 14 ? Math.min(18, label.length * 0.5) : 0;
      return {
        aside,
        best: Math.max(best, heading, table.headings.length < 6 ? label.length * 0.9 : 0),
        least: Math.max(least, heading),
        wraps: heading > 0,
      };
    }),
  );

  const spans = $derived(
    table.headings.flatMap(({ over }, column, all) =>
      column > 0 && over === all[column - 1]?.over
        ? []
        : [{ over, columns: all.filter((other) => other.over === over).length }],
    ),
  );
  const opensSpan = (column: number) => column > 0 && table.headings[column]?.over !== table.headings[column - 1]?.over;
  const headRows = $derived(spans.length > 1 ? 2 : 1);

  function sortBy(column: number) {
    const descending = table.headings[column]?.numeric ?? false;
    if (sort?.column !== column) sort = { column, descending };
    else sort = sort.descending === descending ? { column, descending: !descending } : null;
    onsort?.(sort);
  }

  function measureScroll() {
    scrollTop = scroller.scrollTop;
    moreToRight = scroller.scrollLeft + width + 1 < scroller.scrollWidth;
  }

  $effect(() => {
    void rows;
    scroller.scrollTop = 0;
  });

  $effect(() => {
    void sizes;
    measureScroll();
  });
</script>

{#snippet cells(row: Cell[])}
  {#each row as { text, aside, behind }, column (column)}
    {const size = $derived(sizes[column])}
    {const numeric = $derived(table.headings[column]?.numeric)}
    <td class={{ numeric, opens: opensSpan(column) }} title={numeric ? undefined : text}>
      {#if behind && onopen}
        {const hint = $derived('subject' in behind ? 'Show this subject’s source rows' : 'Show these subjects')}
        <button class="link" title={hint} onclick={() => onopen(behind)}>{text}</button>
      {:else}{text}{/if}
      {#if size?.aside}<span class="aside soft" style:min-width="{size.aside}ch">{aside}</span>{/if}
    </td>
  {/each}
{/snippet}

{#snippet gap(count: number)}
  {#if count > 0}<tr aria-hidden="true" style:height="{count * ROW_HEIGHT}px"></tr>{/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keyboard) -->
<div
  class={['scroller', { fills, moreToRight }]}
  role="group"
  aria-label={label}
  tabindex="0"
  bind:this={scroller}
  bind:clientHeight={height}
  bind:clientWidth={width}
  onscroll={measureScroll}
>
  <table
    class={{ pinned: table.headings.length > WIDE_TABLE }}
    aria-rowcount={headRows + rows.length + (table.total ? 1 : 0)}
  >
    <thead>
      {#if headRows > 1}
        <tr class="over" aria-rowindex={1}>
          {#each spans as { over, columns }, index (index)}
            {#if over}<th class="opens" scope="colgroup" colspan={columns}>
                {over.label}<small>{over.aside}</small>
              </th>
            {:else}<td colspan={columns}></td>{/if}
          {/each}
        </tr>
      {/if}
      <tr aria-rowindex={headRows}>
        {#each table.headings as heading, column (column)}
          {const size = $derived(sizes[column])}
          {const order = $derived(sort?.column === column ? (sort.descending ? 'descending' : 'ascending') : undefined)}
          <th
            scope="col"
            class={{ numeric: heading.numeric, opens: opensSpan(column) }}
            aria-sort={order}
            style:width="{(size?.best ?? 0) + 2.5}ch"
          >
            <button
              disabled={table.rows.length < 2 && !onsort}
              style:min-width="{(size?.least ?? 0) + 2.5}ch"
              onclick={() => sortBy(column)}
            >
              <span class={{ whole: !size?.wraps }}>
                {heading.label}
                {#if heading.aside}<small>{heading.aside}</small>{/if}
              </span>
              {#if order === 'ascending'}<ArrowUp />{:else if order}<ArrowDown />{/if}
            </button>
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {@render gap(first)}
      {#each visible as row, index (row)}
        <tr aria-rowindex={headRows + first + index + 1} style:height="{ROW_HEIGHT}px">{@render cells(row)}</tr>
      {/each}
      {@render gap(hiddenBelow)}
    </tbody>
    {#if table.total}
      <tfoot>
        <tr aria-rowindex={headRows + rows.length + 1} style:height="{ROW_HEIGHT}px">{@render cells(table.total)}</tr>
      </tfoot>
    {/if}
  </table>
</div>

<style>
  .scroller {
    max-height: 378px;
    overflow: auto;
    overflow-anchor: none;
    isolation: isolate;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
  }

  /* A number that is cut off must not pass for a whole one. */
  .moreToRight {
    mask-image: linear-gradient(to left, #0004, #000 40px);
  }

  .fills {
    min-height: 0;
    max-height: none;
  }

  table {
    width: 100%;
    border-spacing: 0;
    font-size: 13px;
  }

  thead {
    position: sticky;
    top: 0;
    z-index: 1;
  }

  .over :is(th, td) {
    padding: 6px 4px 0;
    text-align: center;
    border-bottom: 0;
    background: var(--well);
  }

  .over + tr th.numeric {
    color: var(--ink-soft);
    font-size: 12px;
    font-weight: 500;
  }

  .over + tr button {
    min-height: 24px;
    padding-block: 2px 4px;
  }

  th {
    padding: 0;
    border-bottom: 1px solid var(--line-strong);
    background: var(--well);
    font-weight: 580;
    line-height: 1.3;
    text-align: left;
    vertical-align: bottom;
  }

  th button {
    display: flex;
    align-items: center;
    gap: 3px;
    width: 100%;
    min-height: 30px;
    padding: 6px 10px;
    outline-offset: -2px;
    opacity: 1;
  }

  th button:hover:enabled,
  th[aria-sort] {
    color: var(--accent);
  }

  .numeric {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }

  .pinned :is(td, th):first-child {
    position: sticky;
    left: 0;
    border-right: 1px solid var(--line);
  }

  th.numeric button {
    flex-direction: row-reverse;
  }

  .opens {
    border-left: 1px solid var(--line);
  }

  .whole {
    white-space: nowrap;
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 11.5px;
    font-weight: 400;
  }

  td {
    padding: 0 10px;
    background: var(--card);
    border-bottom: 1px solid var(--line);
    white-space: nowrap;
  }

  td:not(.numeric) {
    max-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  tbody tr:last-child td,
  tfoot td {
    border-bottom: 0;
  }

  tbody tr:hover td {
    background: var(--well);
  }

  tfoot td {
    position: sticky;
    bottom: 0;
    border-top: 1px solid var(--line-strong);
    background: var(--card);
    font-weight: 580;
  }

  .link {
    min-width: 24px;
    height: 24px;
    font-weight: 520;
  }

  .aside {
    display: inline-block;
    font-weight: 400;
  }
</style>
