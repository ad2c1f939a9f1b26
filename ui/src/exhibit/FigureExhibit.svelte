<script lang="ts">
  import ChartSpline from '@lucide/svelte/icons/chart-spline';
  import Table2 from '@lucide/svelte/icons/table-2';
  import type { Figure, Spot } from '../api';
  import Notice from '../kit/Notice.svelte';
  import * as backend from '../lib/backend';
  import { type OnBehind, behindOf, subjectsIn } from '../lib/exhibit';
  import { loaded } from '../lib/loaded.svelte';
  import GridTable from './GridTable.svelte';
  import Notes from './Notes.svelte';
  import Shapes from './Shapes.svelte';

  let { figure, onopen }: { figure: Figure; onopen: OnBehind } = $props();

  const PIXELS_A_POINT = 1.62;
  /** A smaller change of width only scales the drawing. */
  const REDRAWN_EVERY_POINTS = 20;

  let width = $state(0);
  let wasSeen = $state(false);
  let showsTable = $state(false);

  const points = $derived(Math.round(width / PIXELS_A_POINT / REDRAWN_EVERY_POINTS) * REDRAWN_EVERY_POINTS);
  const drawn = loaded(async () => (wasSeen && points > 0 ? backend.drawFigure(figure, points) : undefined));

  // A conversation may hold dozens of figures, so each waits until it is in view.
  function watch(frame: Element) {
    const observer = new IntersectionObserver((seen) => (wasSeen ||= seen.some((entry) => entry.isIntersecting)));
    observer.observe(frame);
    return () => observer.disconnect();
  }

  function onpick({ opens, tip }: Spot) {
    const among = subjectsIn(drawn.value?.table.lines ?? []);
    if (opens) onopen(behindOf(opens, tip.split('\n')[0] ?? ''), among);
  }
</script>

<div class="row">
  <h3 class="grow">{figure.title}</h3>
  <button class="button quiet" onclick={() => ([showsTable, wasSeen] = [!showsTable, true])}>
    {#if showsTable}<ChartSpline />Show as a figure{:else}<Table2 />Show as a table{/if}
  </button>
</div>
<div class={{ waiting: !drawn.value && !drawn.problem }} bind:clientWidth={width} {@attach watch}>
  {#if drawn.problem}
    <Notice kind="error">The figure could not be drawn. {drawn.problem.message}</Notice>
  {:else if drawn.value && showsTable}
    <GridTable grid={drawn.value.table} label={figure.title} {onopen} />
  {:else if drawn.value}
    <Shapes drawing={drawn.value.drawing} {onpick} />
  {/if}
</div>
<Notes notes={figure.notes} />

<style>
  .waiting {
    height: 420px;
  }
</style>
