import type { Response, ResultColumn, Row } from '../api';
import { recorded } from './format';

export type Result = Pick<Response, 'columns' | 'data' | 'totals'>;

export const isGroup = (column: ResultColumn) => ['arm', 'visit', 'group'].includes(column.purpose);

export const groupName = (row: Row, columns: ResultColumn[]) =>
  columns.map((column) => (row[column.name] == null ? 'Missing' : recorded(row[column.name]))).join(' · ');

export const groupKey = (row: Row, columns: ResultColumn[]) => JSON.stringify(columns.map(({ name }) => row[name]));

/** Sorts items into lists by key, keeping the order in which keys and items first came. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * The result's visits in time order, which their names need not sort into. Each group lists its own visits in that
 * order but may lack some, so a visit that is new takes its place after the one that its group listed before it.
 */
export function visitOrder(rows: Row[], groups: ResultColumn[]): string[] {
  const visit = groups.find((column) => column.purpose === 'visit');
  if (!visit) return [];
  const others = groups.filter((column) => column !== visit);
  const series = [...groupBy(rows, (row) => groupKey(row, others)).values()].sort((a, b) => b.length - a.length);
  const order: string[] = [];
  for (const own of series) {
    let next = 0;
    for (const name of own.map((row) => groupName(row, [visit]))) {
      if (!order.includes(name)) order.splice(next, 0, name);
      next = order.indexOf(name) + 1;
    }
  }
  return order;
}

/** The first of these measures that the result has. */
export const measureOf = ({ columns }: Result, ...names: string[]) =>
  names.flatMap((name) => columns.filter((column) => column.purpose === 'measure' && column.name === name))[0];

/** The count that the result's `percent` is a share of its `denominator`. */
export const numeratorOf = (result: Result) =>
  measureOf(result, 'denominator') &&
  measureOf(result, 'percent') &&
  measureOf(result, 'subjects', 'events', 'records');

/** A count of events or sites comes with its subjects too, and the engine puts the one that was asked for first. */
export function askedCount({ columns }: Result): ResultColumn | undefined {
  const first = columns.find(({ purpose }) => purpose === 'measure');
  return first && ['events', 'records', 'sites', 'terms'].includes(first.name) ? first : undefined;
}
