<!-- Paints a table. Lines are drawn as it is scrolled, so that a long one opens at once. -->
<script lang="ts">
  import { getContext } from 'svelte';
  import type { Grid, GridLine, Opens } from '../api';
  import { type OnBehind, type Sort, arranged, behindOf, labelOf, linesOver, subjectsIn } from '../lib/exhibit';
  import { moveBetweenCells } from '../lib/grid';
  import { CHANGED_RECORDS, type ChangedRecords, shows } from '../lib/monitor';
  import Cell from './Cell.svelte';
  import Headings from './Headings.svelte';

  type Props = {
    grid: Grid;
    label: string;
    /** Takes the height that its parent has left, and keeps every column. */
    fills?: boolean;
    /** With `onsort`, the caller sorts the lines. */
    sort?: Sort | null;
    onsort?: (sort: Sort | null) => void;
    onopen?: OnBehind;
  };
  let { grid, label, fills = false, sort = $bindable(null), onsort, onopen }: Props = $props();

  /** The least: a line whose text wraps is taller. */
  const LINE_HEIGHT = 27;
  const BATCH = 60;
  const SPARE_LINES = 8;
  const SHORT_TABLE = 18;
  const LONG_TEXT = 22;

  const changed = getContext<ChangedRecords | undefined>(CHANGED_RECORDS);

  let scroller: HTMLElement;
  let body: HTMLElement;
  let headHeight = $state(0);
  let width = $state(0);
  let height = $state(0);
  let isWide = $state(false);
  let moreToRight = $state(false);
  let scrolled = $state(0);
  let batches = $derived(grid && 1);
  /** The headings of the line at the top, once they have scrolled out of sight. */
  let under = $derived(grid && '');

  const { columns, lines: all } = $derived(arranged(grid, onsort ? null : sort, !fills));
  const lines = $derived(all.filter(({ is_total }) => !is_total));
  // Lines of one height can be left out above the view too.
  const isEven = $derived(Boolean(grid.is_sortable) && (lines.length > BATCH || Boolean(onsort)));
  const first = $derived(isEven ? Math.max(0, scrolled - SPARE_LINES) : 0);
  const shown = $derived(lines.slice(first, isEven ? scrolled + height / LINE_HEIGHT + SPARE_LINES : batches * BATCH));
  const isBanner = ({ is_heading, cells }: GridLine) => is_heading && cells.slice(1).every(({ text }) => !text);
  /** Capitals, in which coded terms come, are a quarter wider than other letters. */
  const breadth = (text: string) => text.length * (text === text.toUpperCase() ? 1.25 : 1);
  const longest = $derived(
    columns.map((_, column) =>
      all
        .map((line) => (isBanner(line) ? '' : (line.cells[column]?.text ?? '')))
        .reduce((best, text) => (text.length * 1.25 > best.length && breadth(text) > breadth(best) ? text : best), ''),
    ),
  );
  const isLong = $derived(columns.map(({ is_numeric }, at) => !is_numeric && (longest[at]?.length ?? 0) > LONG_TEXT));
  const isWideTable = $derived(columns.length > 12);
  const struts = $derived(
    longest.map((text, at) =>
      isLong[at] && !isEven ? '' : isLong[at] && !isWideTable ? text.slice(0, LONG_TEXT) : text,
    ),
  );
  const tabStop = $derived(
    [...shown.slice(isEven ? scrolled - first : 0), ...all.slice(lines.length)]
      .flatMap(({ cells }) => cells)
      .find(({ opens }) => opens),
  );

  function sortBy(column: number) {
    const descending = columns[column]?.is_numeric ?? false;
    if (sort?.column !== column) sort = { column, descending };
    else sort = sort.descending === descending ? { column, descending: !descending } : null;
    onsort?.(sort);
  }

  function open(opens: Opens, place: number, column: number) {
    const { over, heading } = columns[column] ?? {};
    const names = all[place]?.cells.filter((_, at) => !columns[at]?.is_numeric).map(({ text }) => text) ?? [];
    const about = [...linesOver(all, place).map(labelOf), ...names, over?.heading ?? heading];
    onopen?.(behindOf(opens, about.filter(Boolean).join(' · ')), subjectsIn(all));
  }

  function measure() {
    const { scrollTop, scrollLeft, scrollWidth } = scroller;
    isWide = width + 1 < scrollWidth;
    moreToRight = scrollLeft + width + 1 < scrollWidth;
    scrolled = Math.ceil(scrollTop / LINE_HEIGHT);
    batches = Math.max(batches, Math.ceil((scrollTop + 2 * height) / LINE_HEIGHT / BATCH));
    const isInView = (row: HTMLElement) => row.offsetTop + row.offsetHeight > scrollTop + headHeight + LINE_HEIGHT;
    const top = isEven ? scrolled + 1 : ([...body.children] as HTMLElement[]).findIndex(isInView);
    under = scrollTop > 0 ? linesOver(lines, top).map(labelOf).join(' · ') : '';
  }

  $effect(() => {
    void all;
    scroller.scrollTop = 0;
  });

  $effect(() => {
    void [width, height, lines, batches];
    measure();
  });
</script>

{#snippet row(line: GridLine, place: number)}
  <tr
    class={{
      heading: line.is_heading,
      outermost: line.depth === 0,
      changed: changed?.().some((record) => shows(line, record)),
    }}
    style:--depth={line.depth}
    aria-rowindex={place + 2}
  >
    {#if isBanner(line)}
      <td class="banner" colspan={columns.length}><span>{labelOf(line)}</span></td>
    {:else}
      {#each columns as { is_numeric }, column (column)}
        {const cell = $derived(line.cells[column] ?? { text: '' })}
        <td class={{ numeric: is_numeric, long: isLong[column] }} title={isLong[column] ? cell.text : undefined}>
          <Cell {cell} isTabStop={cell === tabStop} onopen={onopen && ((opens) => open(opens, place, column))} />
        </td>
      {/each}
    {/if}
  </tr>
{/snippet}

{#snippet gap(count: number)}
  {#if count > 0}<tr aria-hidden="true" style:height="{count * LINE_HEIGHT}px"></tr>{/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (a region that scrolls must be reachable by keyboard) -->
<div
  class={['scroller', { isWide, isEven, moreToRight, whole: fills || lines.length <= SHORT_TABLE }]}
  role="group"
  aria-label={label}
  tabindex="0"
  bind:this={scroller}
  bind:clientWidth={width}
  bind:clientHeight={height}
  style:--head="{headHeight}px"
  style:--width="{width}px"
  style:--line-height="{LINE_HEIGHT}px"
  style:max-width={columns.length < 4 && !isLong.includes(true) ? '64ch' : undefined}
  onscroll={measure}
  onkeydown={moveBetweenCells}
>
  {#if under}<div class="under" aria-hidden="true"><p class="clip">{under}</p></div>{/if}
  <table aria-rowcount={all.length + 1}>
    <colgroup>
      {#each isLong as long, at (at)}<col
          style:width={long && isEven ? `${longest[at]?.length}ch` : undefined}
        />{/each}
    </colgroup>
    <thead bind:offsetHeight={headHeight}>
      <Headings
        {columns}
        {struts}
        {sort}
        onsort={grid.is_sortable && (onsort || lines.length > 1) ? sortBy : undefined}
        onopen={onopen && ((opens, about) => onopen(behindOf(opens, about), []))}
      />
    </thead>
    <tbody bind:this={body}>
      {@render gap(first)}
      {#each shown as line, place (line)}{@render row(line, first + place)}{/each}
      {@render gap(lines.length - first - shown.length)}
    </tbody>
    <tfoot>
      {#each all.slice(lines.length) as line, place (line)}{@render row(line, lines.length + place)}{/each}
    </tfoot>
  </table>
</div>

<style>
  .scroller {
    max-height: max(400px, 60vh);
    overflow: auto;
    overflow-anchor: none;
    scroll-padding-block: calc(var(--head) + var(--line-height)) var(--line-height);
    isolation: isolate;
    border: 1px solid var(--line);
    background: var(--card);
  }

  /* Round corners on a pane that scrolls cost more to paint than all of its lines. */
  .whole {
    border-radius: 8px;
    min-height: 0;
    max-height: none;
  }

  /* A number that is cut off must not pass for a whole one. */
  .moreToRight {
    mask-image: linear-gradient(to left, #0004, #000 40px);
  }

  table {
    width: 100%;
    border-spacing: 0;
    font-size: 12.5px;
    line-height: 1.3;
  }

  thead {
    position: sticky;
    top: 0;
    z-index: 2;
  }

  td {
    height: var(--line-height);
    padding: 1px 7px;
    border-bottom: 1px solid var(--line);
    background: var(--card);
    white-space: nowrap;
  }

  tr:last-child td {
    border-bottom: 0;
  }

  .long {
    min-width: 150px;
    padding-block: 4px;
    white-space: normal;
  }

  .isEven .long {
    max-width: 0;
    padding-block: 1px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  td:first-child {
    padding-left: calc(10px + 13px * var(--depth, 0));
  }

  .isWide td:first-child:not(.banner),
  .isWide thead :global(tr > :first-child),
  .isWide .banner span {
    position: sticky;
    left: 0;
  }

  .isWide .banner span {
    left: 10px;
  }

  tfoot {
    position: sticky;
    bottom: 0;
    font-weight: 600;
  }

  tfoot td {
    border-top: 1px solid var(--line-strong);
  }

  .numeric {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }

  .heading {
    font-weight: 600;
  }

  .heading.outermost td,
  tbody tr:hover td {
    background: var(--well);
  }

  .changed td {
    background: var(--medium-wash);
  }

  .under {
    position: sticky;
    top: var(--head);
    left: 0;
    z-index: 1;
    width: var(--width);
    height: 0;
  }

  .under p {
    padding: 0 10px;
    border-bottom: 1px solid var(--line);
    background: var(--well);
    font-size: 12px;
    font-weight: 600;
    line-height: calc(var(--line-height) - 3px);
  }
</style>
