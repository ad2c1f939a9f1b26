<!-- A table that came laid out. Its lines are added as it is scrolled, so that a long one opens at once. -->
<script lang="ts">
  import type { Grid, GridCell, GridLine } from '../api';
  import { type OnBehind, behindOf, labelOf, linesOver, profilesIn } from '../lib/exhibit';
  import { moveBetweenCells } from '../lib/grid';
  import { hintFor } from '../lib/table';

  /** With `fills`, it takes the height that its parent has left. */
  type Props = { grid: Grid; label: string; fills?: boolean; onopen: OnBehind };
  let { grid, label, fills = false, onopen }: Props = $props();

  /** The least: a line whose text wraps is taller. */
  const LINE_HEIGHT = 27;
  const BATCH = 60;
  const SHORT_TABLE = 18;
  const LONG_TEXT = 22;

  let scroller: HTMLElement;
  let body: HTMLElement;
  let headHeight = $state(0);
  let width = $state(0);
  let isWide = $state(false);
  let moreToRight = $state(false);
  let batches = $derived(grid && 1);
  /** The headings of the line at the top, once they have scrolled out of sight. */
  let under = $derived(grid && '');

  const { columns, lines } = $derived(grid);
  const shown = $derived(lines.slice(0, batches * BATCH));
  const isBanner = ({ is_heading, cells }: GridLine) => is_heading && cells.slice(1).every(({ text }) => !text);
  const longest = $derived(
    columns.map((_, column) =>
      lines
        .map((line) => (isBanner(line) ? '' : (line.cells[column]?.text ?? '')))
        .reduce((best, text) => (text.length > best.length ? text : best), ''),
    ),
  );
  const wraps = $derived(columns.map(({ is_numeric }, at) => !is_numeric && (longest[at]?.length ?? 0) > LONG_TEXT));
  const tabStop = $derived(shown.flatMap(({ cells }) => cells).find(({ opens }) => opens));

  function open({ opens }: GridCell, column: number, place?: number) {
    if (!opens) return;
    const own = place === undefined ? [] : [...linesOver(lines, place), ...lines.slice(place, place + 1)];
    const about = [...own.map(labelOf), columns[column]?.heading].filter(Boolean).join(' · ');
    onopen(behindOf(opens, about), profilesIn(lines.flatMap(({ cells }) => cells)));
  }

  function measure() {
    const { scrollTop, scrollLeft, scrollWidth, clientHeight } = scroller;
    isWide = width + 1 < scrollWidth;
    moreToRight = scrollLeft + width + 1 < scrollWidth;
    batches = Math.max(batches, Math.ceil((scrollTop + 2 * clientHeight) / LINE_HEIGHT / BATCH));
    const rows = [...body.children] as HTMLElement[];
    const top = rows.findIndex((row) => row.offsetTop + row.offsetHeight > scrollTop + headHeight + LINE_HEIGHT);
    under = scrollTop > 0 ? linesOver(lines, top).map(labelOf).join(' · ') : '';
  }

  $effect(() => {
    void grid;
    scroller.scrollTop = 0;
  });

  $effect(() => {
    void [width, shown];
    measure();
  });
</script>

{#snippet content(cell: GridCell, column: number, place?: number)}
  {#if cell.opens}
    <button
      class="link"
      title={hintFor(behindOf(cell.opens, ''))}
      tabindex={place === undefined || cell === tabStop ? 0 : -1}
      onclick={() => open(cell, column, place)}
    >
      {cell.text}
    </button>
  {:else}{cell.text}{/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (a region that scrolls must be reachable by keyboard) -->
<div
  class={['scroller', { isWide, moreToRight, whole: fills || lines.length <= SHORT_TABLE }]}
  role="group"
  aria-label={label}
  tabindex="0"
  bind:this={scroller}
  bind:clientWidth={width}
  style:--head="{headHeight}px"
  style:--width="{width}px"
  style:--line-height="{LINE_HEIGHT}px"
  onscroll={measure}
  onkeydown={moveBetweenCells}
>
  {#if under}<div class="under" aria-hidden="true"><p class="clip">{under}</p></div>{/if}
  <table aria-rowcount={lines.length + 1}>
    <thead bind:offsetHeight={headHeight}>
      <tr>
        {#each columns as { heading, aside, is_numeric }, column (column)}
          <th scope="col" class={{ numeric: is_numeric, wraps: wraps[column] }}>
            {heading}
            {#if aside}<small>{@render content(aside, column)}</small>{/if}
            <!-- Lines that are added later must not move the columns. -->
            {#if !wraps[column]}<span class="strut" aria-hidden="true" data-text={longest[column]}></span>{/if}
          </th>
        {/each}
      </tr>
    </thead>
    <tbody bind:this={body}>
      {#each shown as line, place (line)}
        <tr class={{ heading: line.is_heading, outermost: line.depth === 0 }} style:--depth={line.depth}>
          {#if isBanner(line)}
            <td class="banner" colspan={columns.length}><span>{labelOf(line)}</span></td>
          {:else}
            {#each columns as { is_numeric }, column (column)}
              <td class={{ numeric: is_numeric, wraps: wraps[column] }}>
                {@render content(line.cells[column] ?? { text: '' }, column, place)}
              </td>
            {/each}
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
  <div style:height="{(lines.length - shown.length) * LINE_HEIGHT}px"></div>
</div>

<style>
  .scroller {
    max-height: max(400px, 60vh);
    overflow: auto;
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

  th {
    padding: 6px 7px;
    border-bottom: 1px solid var(--line-strong);
    background: var(--well);
    font-size: 12px;
    font-weight: 580;
    text-align: left;
    text-wrap: balance;
    vertical-align: bottom;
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
    height: 0;
    overflow: hidden;
    font-size: 12.5px;
    font-weight: 500;
    white-space: nowrap;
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

  .wraps {
    min-width: 150px;
    white-space: normal;
  }

  td.wraps {
    padding-block: 4px;
  }

  :is(td, th):first-child {
    padding-left: calc(10px + 13px * var(--depth, 0));
  }

  .isWide :is(td, th):first-child:not(.banner),
  .isWide .banner span {
    position: sticky;
    left: 0;
  }

  .isWide .banner span {
    left: 10px;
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

  .link {
    min-width: 24px;
    min-height: 24px;
    white-space: nowrap;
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
