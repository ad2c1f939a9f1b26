<!-- A result’s chart, beside the table that is given as its children. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Response } from '../api';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { type Point, chooseChart, suitsHistogram } from '../lib/chart';
  import { count } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import { drawHistogram, drawPanel, seriesColour } from '../lib/plots';
  import type { Behind } from '../lib/table';
  import Drawing from './Drawing.svelte';

  type Props = { response: Response; onopen?: (behind: Behind) => void; children: Snippet };
  let { response, onopen, children }: Props = $props();

  const chart = $derived(chooseChart(response, app.study?.arms.map(({ name }) => name) ?? []));
  const histogram = loaded(async () => (suitsHistogram(response) ? backend.histogram(response.response_id) : null));
  // A trend is read from its lines, which its long table would push out of view.
  const leads = $derived(chart?.kind === 'lines' && chart.panels.length === 1);
  const pick = $derived(onopen && (({ row, about }: Point) => onopen({ row, about })));
  const withUnit = (text: string, unit?: string | null) => (unit ? `${text} (${unit})` : text);
</script>

{#if !leads}{@render children()}{/if}
{#if chart}
  {const name = $derived(chart.kind === 'boxes' ? 'Median, quartiles and range' : chart.value.label)}
  {const title = $derived(withUnit(chart.shareOf ? `Percent of ${chart.shareOf.name}` : name, chart.value.unit))}
  <figure>
    <figcaption class="row">
      <span class="caption">
        {title}{chart.cutFrom ? `, first ${chart.categories.length} of ${count(chart.cutFrom)}` : ''}
      </span>
      {#if chart.series.length > 1 && chart.series.some((series) => !chart.categories.includes(series))}
        {#each chart.series as series, index (series)}
          <span class="key row small"><i style:background={seriesColour(chart.colours[index])}></i>{series}</span>
        {/each}
      {/if}
    </figcaption>
    {#each chart.panels as panel (panel)}
      {#if panel.title}<p class="small">{panel.title}</p>{/if}
      <Drawing
        label="Chart of the table: {title} {panel.title}"
        draw={(width) => drawPanel(chart, panel, width, pick)}
      />
    {/each}
  </figure>
{:else if histogram.value}
  {const bins = $derived(histogram.value)}
  {const title = $derived(
    withUnit('Distribution of the values', response.columns.find(({ name }) => name === 'mean')?.unit),
  )}
  <figure>
    <figcaption class="caption">{title}</figcaption>
    <Drawing label="Histogram: {title}" draw={(width) => drawHistogram(bins, width)} />
  </figure>
{:else if histogram.problem}
  <Notice kind="error">The histogram could not be drawn. {histogram.problem.message}</Notice>
{/if}
{#if leads}{@render children()}{/if}

<style>
  figure {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    margin-top: 2px;
  }

  .row {
    flex-wrap: wrap;
    gap: 2px 14px;
  }

  .row .caption {
    margin-right: auto;
  }

  .key {
    gap: 5px;
  }

  i {
    width: 9px;
    height: 9px;
    border-radius: 3px;
  }
</style>
