import * as Plot from '@observablehq/plot';
import type { Histogram } from '../api';
import type { Chart, Panel, Point } from './chart';
import { COUNTS, count, measure } from './format';

export const seriesColour = (index = 0) => `var(--series-${index})`;

const LETTER_WIDTH = 6.8;
const GRID = { stroke: 'var(--line)', strokeOpacity: 1 };

type OnPick = ((point: Point) => void) | undefined;

/** Makes each drawn element open the subjects behind its point. */
const clickable =
  (points: Point[], pick: OnPick): Plot.RenderFunction =>
  (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    if (!pick || !group) return group;
    group.classList.add('pickable');
    index.forEach((at, drawn) => {
      const point = points[at];
      if (point) group.children[drawn]?.addEventListener('click', () => pick(point));
    });
    return group;
  };

const number = (name: string) => (point: Point) => point.row[name] as number;

function describe(chart: Chart, { row }: Point): string {
  const text = measure(chart.value.name, row[chart.value.name]);
  if (chart.shareOf) return `${measure(chart.shareOf.name, row[chart.shareOf.name])} (${text})`;
  return typeof row.n === 'number' ? `${text} (n = ${count(row.n)})` : text;
}

const valueTicks = ({ value }: Chart) =>
  value.name === 'percent'
    ? (tick: number) => `${tick}%`
    : (tick: number) => (COUNTS.has(value.name) && !Number.isInteger(tick) ? '' : tick.toLocaleString('en-US'));

/** Bars and boxes: one band a category, holding one lane a series. */
function lanes(chart: Chart, points: Point[], width: number, laneHeight: number) {
  const categories = [...new Set(points.map((point) => point.category))];
  const nested = chart.series.length > 1 && points.some((point) => point.category !== point.series);
  const longest = Math.max(...categories.map((name) => name.length));
  const marginLeft = Math.min(width * 0.36, longest * LETTER_WIDTH * 1.15 + 30);
  const bandHeight = nested ? chart.series.length * laneHeight * 0.7 + 10 : laneHeight + 6;
  const options: Plot.PlotOptions = {
    width,
    height: categories.length * bandHeight + 28,
    marginLeft,
    marginTop: 2,
    marginBottom: 26,
    y: { type: 'band', axis: null, domain: nested ? chart.series : [''], padding: nested ? 0.12 : 0 },
    fy: { domain: categories, label: null, padding: nested ? 0.2 : 0.28 },
  };
  const lineWidth = (marginLeft - 12) / 11.5;
  return {
    options,
    lane: { fy: 'category', y: (point: Point) => (nested ? point.series : '') },
    axes: [
      Plot.axisFy({ anchor: 'left', lineWidth, textOverflow: 'ellipsis', fill: 'var(--ink)' }),
      Plot.axisX({ ticks: 6, tickSize: 0, tickPadding: 8, tickFormat: valueTicks(chart), label: null }),
      Plot.gridX({ ticks: 6, ...GRID }),
    ],
  };
}

const colourOf = (chart: Chart) => ({
  value: (point: Point) => seriesColour(chart.colours[chart.series.indexOf(point.series)]),
  scale: null,
});

function bars(chart: Chart, { points }: Panel, width: number, pick: OnPick): Plot.PlotOptions {
  const { options, lane, axes } = lanes(chart, points, width, 20);
  const x = number(chart.value.name);
  const title = (point: Point) => `${point.about}: ${describe(chart, point)}`;
  return {
    ...options,
    marginRight: 96,
    x: points.every((point) => x(point) === 0) ? { domain: [0, 1] } : {},
    marks: [
      ...axes,
      Plot.barX(points, { ...lane, x, fill: colourOf(chart), rx: 2, title, render: clickable(points, pick) }),
      Plot.text(points, {
        ...lane,
        x: (point) => Math.max(0, x(point)),
        text: (point) => describe(chart, point),
        textAnchor: 'start',
        dx: 6,
        fontSize: 11,
        fill: 'currentColor',
        stroke: 'var(--card)',
      }),
    ],
  };
}

function boxes(chart: Chart, { points }: Panel, width: number, pick: OnPick): Plot.PlotOptions {
  const { options, lane, axes } = lanes(chart, points, width, 28);
  const colour = colourOf(chart);
  const box = { ...lane, x1: number('q1'), x2: number('q3'), rx: 3 };
  const title = (point: Point) => `${point.about}: median ${describe(chart, point)}`;
  return {
    ...options,
    marginRight: 20,
    x: { nice: true },
    marks: [
      ...axes,
      Plot.ruleY(points, { ...lane, x1: number('min'), x2: number('max'), stroke: colour, strokeWidth: 1.5 }),
      Plot.barX(points, { ...box, fill: 'var(--card)' }),
      Plot.barX(points, {
        ...box,
        fill: colour,
        fillOpacity: 0.3,
        stroke: colour,
        title,
        render: clickable(points, pick),
      }),
      Plot.tickX(points, { ...lane, x: number('median'), stroke: colour, strokeWidth: 3 }),
    ],
  };
}

function lines(chart: Chart, { points }: Panel, width: number, pick: OnPick): Plot.PlotOptions {
  const visits = chart.categories;
  const longest = Math.max(...visits.map((name) => name.length)) * LETTER_WIDTH;
  const crowded = longest > (width - 70) / visits.length;
  const at = { x: 'category', y: number(chart.value.name) };
  const title = (point: Point) => `${point.about}: ${describe(chart, point)}`;
  // Panels in one unit share a scale, or a reader would compare their heights in vain.
  const all = (chart.value.unit ? chart.panels.flatMap((panel) => panel.points) : points).map(at.y);
  const crossesZero = all.some((value) => value < 0) && all.some((value) => value > 0);
  const sort = { value: (point: Point) => visits.indexOf(point.category) };
  return {
    width,
    height: (chart.panels.length > 1 ? 170 : 230) + (crowded ? longest * 0.5 : 0),
    marginLeft: 52,
    marginTop: 10,
    marginBottom: crowded ? 26 + longest * 0.5 : 26,
    x: { type: 'point', domain: visits, label: null, tickSize: 0, tickPadding: 9, tickRotate: crowded ? -30 : 0 },
    y: { nice: true, zero: !['mean', 'median'].includes(chart.value.name) },
    marks: [
      Plot.gridY({ ticks: 5, ...GRID }),
      Plot.axisY({ ticks: 5, tickSize: 0, tickFormat: valueTicks(chart), label: null }),
      Plot.ruleY(all, { stroke: 'none' }),
      Plot.ruleY(crossesZero ? [0] : [], { stroke: 'var(--ink-soft)' }),
      Plot.line(points, { ...at, z: 'series', sort, stroke: colourOf(chart), strokeWidth: 2 }),
      Plot.dot(points, {
        ...at,
        r: 4.5,
        fill: colourOf(chart),
        stroke: 'var(--card)',
        title,
        render: clickable(points, pick),
      }),
    ],
  };
}

function draw(options: Plot.PlotOptions): Element {
  const drawing = Plot.plot(options);
  // The content security policy refuses Plot's own style sheet, and the figure has one label for all of its parts.
  drawing.querySelector('style')?.remove();
  drawing.setAttribute('aria-hidden', 'true');
  return drawing;
}

export const drawPanel = (chart: Chart, panel: Panel, width: number, pick: OnPick) =>
  draw({ bars, boxes, lines }[chart.kind](chart, panel, width, pick));

export function drawHistogram({ bins }: Histogram, width: number): Element {
  const title = (bin: Histogram['bins'][number]) => `${bin.from} to under ${bin.to}: ${count(bin.count)}`;
  return draw({
    width,
    height: 170,
    marginLeft: 44,
    marginTop: 10,
    marginBottom: 26,
    x: { label: null, tickSize: 0, tickPadding: 8 },
    y: { nice: true },
    marks: [
      Plot.gridY({ ticks: 4, ...GRID }),
      Plot.axisY({
        ticks: 4,
        tickSize: 0,
        label: null,
        tickFormat: (tick) => (Number.isInteger(tick) ? count(tick) : ''),
      }),
      Plot.rectY(bins, { x1: 'from', x2: 'to', y: 'count', fill: seriesColour(), insetLeft: 1, insetRight: 1, title }),
    ],
  });
}
