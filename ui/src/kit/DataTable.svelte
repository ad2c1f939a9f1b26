<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { moveBetweenCells } from '../lib/grid';
  import {
    type Behind,
    type Cell,
    type Label,
    type Line,
    type OnOpen,
    type Sort,
    type Table,
    hintFor,
    inSections,
    sorted,
  } from '../lib/table';
  import { WIDE_TABLE, widthsOf } from '../lib/widths';

  type Props = {
    table: Table;
    label: string;
    /** Takes the height that its parent has left, rather than a dozen rows, and keeps every column. */
    fills?: boolean;
    /** With `onsort`, the caller sorts the rows. */
    sort?: Sort | null;
    onsort?: (sort: Sort | null) => void;
    onopen?: OnOpen;
  };
  let { table: whole, label, fills = false, sort = $bindable(null), onsort, onopen }: Props = $props();

  const ROW_HEIGHT = 30;
  const SPARE_ROWS = 8;
  const SHORT_TABLE = 15;

  let scroller: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  let headHeight = $state(0);
  let width = $state(0);
  let moreToRight = $state(false);

  const { table, runs } = $derived(inSections(fills ? { ...whole, sections: [] } : whole));
  const rows = $derived(
    runs.flatMap(([title, own]): Line[] => [...(title ? [{ title }] : []), ...(onsort ? own : sorted(own, sort))]),
  );
  const top = $derived(Math.ceil(scrollTop / ROW_HEIGHT));
  const first = $derived(Math.max(0, top - SPARE_ROWS));
  const visible = $derived.by(() => {
    const lines = rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS);
    // The first line is out of sight, so it can carry the title that sticks above the rows in view.
    const title = rows.slice(0, first + 1).findLast((line) => 'title' in line);
    return title ? lines.with(0, title) : lines;
  });
  const hiddenBelow = $derived(Math.max(0, rows.length - first - visible.length));
  const tabStop = $derived(
    [...visible.slice(top - first), table.total ?? []]
      .flatMap((line) => ('title' in line ? [] : line))
      .find(({ behind }) => behind),
  );

  const sizes = $derived(widthsOf(table));
  // A few short columns spread over the whole page would leave each number far from its name.
  const widest = $derived(Math.max(56, 1.7 * sizes.reduce((sum, { best }) => sum + best, 0)));

  const spans = $derived(
    table.headings.flatMap(({ over }, column, all) =>
      column > 0 && over === all[column - 1]?.over
        ? []
        : [{ over, columns: all.filter((other) => other.over === over).length }],
    ),
  );
  const opensSpan = (column: number) => column > 0 && table.headings[column]?.over !== table.headings[column - 1]?.over;
  const headRows = $derived(spans.length > 1 ? 2 : 1);

  /** A unit such as beats/min may break at its slash, and nowhere else, before it pushes a column out of view. */
  const breakable = (aside: string) => aside.replaceAll(' ', '\u00a0').replace('/', '/\u200b');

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

{#snippet opener(text: string | undefined, behind: Behind | undefined, isTabStop: boolean)}
  {#if behind && onopen}
    <button class="link" title={hintFor(behind)} tabindex={isTabStop ? 0 : -1} onclick={() => onopen(behind, rows)}>
      {text}
    </button>
  {:else}{text}{/if}
{/snippet}

{#snippet cells(row: Cell[])}
  {#each row as cell, column (column)}
    {const { text, aside, behind } = $derived(cell)}
    {const size = $derived(sizes[column])}
    {const numeric = $derived(table.headings[column]?.numeric)}
    <td class={{ numeric, opens: opensSpan(column) }} title={numeric ? undefined : text}>
      {#if cell.behindDenominator && onopen}
        {const [part, all] = $derived(text.split('/'))}
        {@render opener(part, behind, cell === tabStop)}/{@render opener(all, cell.behindDenominator, false)}
      {:else}{@render opener(text, behind, cell === tabStop)}{/if}
      {#if size?.aside}<span class="aside soft" style:min-width="{size.aside}ch">{aside}</span>{/if}
    </td>
  {/each}
{/snippet}

{#snippet denominator({ aside, behind }: Label)}
  {#if behind && onopen}
    <button class="size link" title={hintFor(behind)} onclick={() => onopen(behind)}>{aside}</button>
  {:else}<small>{aside}</small>{/if}
{/snippet}

{#snippet gap(count: number)}
  {#if count > 0}<tr aria-hidden="true" style:height="{count * ROW_HEIGHT}px"></tr>{/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (a region that scrolls must be reachable by keyboard) -->
<div
  class={['scroller', { fills, moreToRight, short: rows.length <= SHORT_TABLE }]}
  role="group"
  aria-label={label}
  tabindex="0"
  bind:this={scroller}
  bind:clientHeight={height}
  bind:clientWidth={width}
  style:max-width="{widest}ch"
  style:--head="{headHeight}px"
  onscroll={measureScroll}
  onkeydown={moveBetweenCells}
>
  <table
    class={{ pinned: table.headings.length > WIDE_TABLE }}
    aria-rowcount={headRows + rows.length + (table.total ? 1 : 0)}
  >
    <thead bind:offsetHeight={headHeight}>
      {#if headRows > 1}
        <tr class="over" aria-rowindex={1}>
          {#each spans as { over, columns }, index (index)}
            {#if over}<th class="opens" scope="colgroup" colspan={columns}>
                <div>{over.label}</div>
                {@render denominator(over)}
              </th>
            {:else}<td colspan={columns}></td>{/if}
          {/each}
        </tr>
      {/if}
      <tr aria-rowindex={headRows}>
        {#each table.headings as heading, column (column)}
          {const room = $derived(sizes[column])}
          {const opens = $derived(Boolean(heading.behind && onopen))}
          {const order = $derived(sort?.column === column ? (sort.descending ? 'descending' : 'ascending') : undefined)}
          <th
            scope="col"
            class={{ numeric: heading.numeric, opens: opensSpan(column) }}
            aria-sort={order}
            style:width="{room?.best}ch"
          >
            <button
              class={['sort', { above: opens }]}
              disabled={whole.unsortable || (table.rows.length < 2 && !onsort)}
              style:min-width="{room?.least}ch"
              onclick={() => sortBy(column)}
            >
              <span class={{ whole: !room?.wraps }}>
                {heading.label}
                {#if heading.aside && !opens}<small>{breakable(heading.aside)}</small>{/if}
              </span>
              {#if order === 'ascending'}<ArrowUp />{:else if order}<ArrowDown />{/if}
            </button>
            {#if opens}{@render denominator(heading)}{/if}
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {@render gap(first)}
      {#each visible as row, index (row)}
        <tr aria-rowindex={headRows + first + index + 1} style:height="{ROW_HEIGHT}px">
          {#if 'title' in row}
            <td class="title" colspan={table.headings.length} title={row.title}>{row.title}</td>
          {:else}{@render cells(row)}{/if}
        </tr>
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
    max-height: max(378px, 56vh);
    overflow: auto;
    overflow-anchor: none;
    scroll-padding-block: calc(var(--head) + 30px) 30px;
    isolation: isolate;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
  }

  /* A number that is cut off must not pass for a whole one. */
  .moreToRight {
    mask-image: linear-gradient(to left, #0004, #000 40px);
  }

  .fills,
  .short {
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
    z-index: 2;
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

  .sort {
    display: flex;
    align-items: center;
    gap: 3px;
    width: 100%;
    min-height: 30px;
    padding: 6px 10px;
    outline-offset: -2px;
    opacity: 1;
  }

  .sort.above {
    min-height: 24px;
    padding-bottom: 0;
  }

  .size {
    margin-inline: 10px;
    font-size: 11.5px;
    white-space: nowrap;
  }

  .sort:hover:enabled,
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

  .numeric .sort {
    flex-direction: row-reverse;
  }

  .opens {
    border-left: 1px solid var(--line);
  }

  .sort small {
    white-space: normal;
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

  td.title {
    position: sticky;
    top: var(--head);
    z-index: 1;
    background: var(--well);
    font-size: 12px;
    font-weight: 580;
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

  .link + .link {
    text-align: left;
  }

  .aside {
    display: inline-block;
    font-weight: 400;
  }
</style>
