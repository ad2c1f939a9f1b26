import type { ResultColumn, Row } from '../api';
import {
  type Result,
  askedCount,
  groupBy,
  groupKey,
  groupName,
  isGroup,
  measureOf,
  numeratorOf,
  visitOrder,
} from './result';

/** One of the result's rows, named for a chart. */
export type Point = { row: Row; category: string; series: string; about: string };

export type Panel = { title: string; points: Point[] };

/** Which chart suits a result. Every number in it is one of the result's own. */
export type Chart = {
  kind: 'bars' | 'lines' | 'boxes';
  value: ResultColumn;
  /** What `value` is a percent of, if it is one. */
  shareOf?: ResultColumn;
  categories: string[];
  series: string[];
  /** Each series’ place in the palette. An arm keeps its colour from one answer to the next. */
  colours: number[];
  panels: Panel[];
  /** How many categories there are, where the chart shows only the first ones. */
  cutFrom?: number;
};

const MOST_SERIES = 8;
const MOST_PANELS = 6;
const MOST_BARS = 36;
const MOST_CATEGORIES = 15;
const NAMES_A_QUANTITY = /^(variable|PARAM|PARAMCD|..TEST|..TESTCD)$/;
const FIVE_NUMBERS = ['min', 'q1', 'median', 'q3', 'max'];

/** A summary of one set of values, whose shape the engine can give as bins. */
export const suitsHistogram = ({ columns, data }: Result) =>
  data?.length === 1 && columns.some(({ name, purpose }) => purpose === 'measure' && name === 'mean');

export function chooseChart(result: Result, studyArms: string[]): Chart | undefined {
  const { columns, data } = result;
  const rows = data ?? [];
  const groups = columns.filter(isGroup);
  if (rows.length < 2 || groups.length === 0) return undefined;
  if (columns.some(({ purpose }) => purpose === 'detail' || purpose === 'subject_id')) return undefined;

  const measure = (...names: string[]) => measureOf(result, ...names);
  // A median time to event means little without its curve.
  if (measure('censored')) return undefined;

  const levels = (of: ResultColumn[], within = rows) => groupBy(within, (row) => groupKey(row, of));
  const varying = groups.filter((column) => levels([column]).size > 1);
  const [arm, visit] = ['arm', 'visit'].map((purpose) => varying.find((column) => column.purpose === purpose));
  const rest = varying.filter((column) => column !== arm && column !== visit);

  function chart(
    kind: Chart['kind'],
    value: ResultColumn,
    by: Record<'category' | 'series' | 'panel', ResultColumn[]>,
  ) {
    const series = [...new Set(rows.map((row) => groupName(row, by.series)))];
    const panels = [...levels(by.panel).values()];
    if (series.length > MOST_SERIES || panels.length > MOST_PANELS) return undefined;

    const everyArm = [...new Set([...studyArms, ...series])];
    const palette = by.series.length > 0 && everyArm.length <= MOST_SERIES ? everyArm : series;
    const categories =
      kind === 'lines' ? visitOrder(rows, groups) : [...new Set(rows.map((row) => groupName(row, by.category)))];
    const perCategory = by.series === by.category ? 1 : series.length;
    const kept = new Set(
      kind === 'lines' ? categories : categories.slice(0, Math.min(MOST_CATEGORIES, MOST_BARS / perCategory)),
    );
    const point = (row: Row): Point => ({
      row,
      category: groupName(row, by.category),
      series: groupName(row, by.series),
      about: groupName(row, groups),
    });
    return {
      kind,
      value,
      shareOf: value.name === 'percent' ? numeratorOf(result) : undefined,
      categories: [...kept],
      series,
      colours: series.map((name) => palette.indexOf(name)),
      panels: panels.map((own) => ({
        title: groupName(own[0], by.panel),
        points: own.map(point).filter(({ row, category }) => kept.has(category) && typeof row[value.name] === 'number'),
      })),
      cutFrom: kept.size < categories.length ? categories.length : undefined,
    };
  }

  const arms = arm ? [arm] : [];
  // A term names its row well enough without the body system before it, and is less likely to be cut short.
  const innermost = rest.slice(-1);
  const named = rest.length === 0 ? arms : levels(innermost).size === levels(rest).size ? innermost : rest;
  const average = measure('mean', 'median');
  const asked = askedCount(result);
  const amount = asked && asked !== numeratorOf(result) ? asked : measure('percent', 'subjects', 'events', 'records');
  if (!average && amount && rows.every((row) => !row[amount.name])) return undefined;
  const trend = average ?? amount;
  if (visit && trend) return chart('lines', trend, { category: [visit], series: arms, panel: rest });

  const median = measure('median');
  if (median && FIVE_NUMBERS.every((name) => measure(name))) {
    // Quantities with no unit in common cannot share an axis.
    const quantities = median.unit ? [] : rest.filter(({ name }) => NAMES_A_QUANTITY.test(name));
    if (quantities.length > 0) {
      const others = rest.filter((column) => !quantities.includes(column));
      return chart('boxes', median, { category: others.length > 0 ? others : arms, series: arms, panel: quantities });
    }
    return chart('boxes', median, { category: named, series: arms, panel: [] });
  }
  const value = average ?? amount;
  return value && chart('bars', value, { category: named, series: arms, panel: [] });
}
