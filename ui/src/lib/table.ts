import type { JsonValue, Response, ResultColumn, Row } from '../api';
import { COUNTS, MISSING, count, decimalsFor, matches, measure, percent, recorded } from './format';

/** What a click on a cell opens: a group's subjects (`row: null` for every group's), or one subject's rows. */
export type Behind = { row: Row | null; about: string } | { subject: string };

export type Cell = { text: string; aside?: string; sortBy: JsonValue; behind?: Behind };
export type Heading = { label: string; aside?: string; numeric: boolean };
export type Table = { headings: Heading[]; rows: Cell[][]; total?: Cell[] };
export type Sort = { column: number; descending: boolean };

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

const INCIDENCE = ['subjects', 'denominator', 'percent'];

/** Lays a result out as a clinical table: "n (%)" cells, and one column an arm where each cell is a single count. */
export function layOut({ columns, data, totals }: Result, canDrill: boolean): Table {
  const rows = data ?? [];
  const has = (name: string) => columns.some((column) => column.purpose === 'measure' && column.name === name);
  const incidence = INCIDENCE.every(has);
  const groups = columns.filter(isGroup);
  // Events and censorings are parts of their row's subjects, and the drill-down lists the whole row.
  const drillable = (name: string) =>
    canDrill && (has('censored') ? name === 'subjects' : ['subjects', 'events', 'records', 'n'].includes(name));

  function cell(column: ResultColumn, row: Row, ofAll = false): Cell {
    const value = row[column.name] ?? null;
    if (isGroup(column)) {
      const text = groupName(row, [column]);
      return { text, sortBy: column.purpose === 'visit' ? visits.indexOf(text) : value };
    }
    if (column.purpose !== 'measure') {
      const opens = column.purpose === 'subject_id' && canDrill && value !== null;
      return { text: recorded(value), sortBy: value, behind: opens ? { subject: recorded(value) } : undefined };
    }
    const share = incidence && column.name === 'subjects' && typeof row.percent === 'number' ? row.percent : null;
    const behind = ofAll ? { row: null, about: '' } : { row, about: groupName(row, groups) };
    return {
      text: measure(column.name, value, decimals.get(column.name)),
      aside: share === null ? undefined : `(${percent(share)})`,
      sortBy: value,
      behind: drillable(column.name) && value ? behind : undefined,
    };
  }

  const visits = visitOrder(rows, groups);
  const decimals = new Map(
    columns
      .filter(({ purpose }) => purpose === 'measure')
      .map(({ name }) => [
        name,
        decimalsFor(
          name,
          [...rows, totals].map((row) => row?.[name]),
        ),
      ]),
  );

  const values = columns.filter((column) => !isGroup(column) && !(incidence && INCIDENCE.indexOf(column.name) > 0));
  const arm = columns.find((column) => column.purpose === 'arm');
  const [only, ...more] = values;
  if (arm && only?.purpose === 'measure' && COUNTS.has(only.name) && more.length === 0 && rows.length > 0) {
    const pivoted = pivot(rows, totals, groups, arm, only, incidence, (row, ofAll) => cell(only, row, ofAll));
    const others = groups.filter((column) => column !== arm);
    if (pivoted) {
      const lead = (row: Row) => others.map((column) => cell(column, row));
      const label = { text: incidence ? `${only.label}, n (%)` : only.label, sortBy: null };
      return {
        headings: [
          ...(others.length ? others.map(heading) : [{ label: arm.label, numeric: false }]),
          ...pivoted.headings,
        ],
        rows: pivoted.lines.map(({ first, cells }) => [...(others.length ? lead(first) : [label]), ...cells]),
      };
    }
  }

  function heading(column: ResultColumn): Heading {
    const numeric = !isGroup(column) && rows.some((row) => typeof row[column.name] === 'number');
    if (incidence && column.name === 'subjects') return { label: column.label, aside: 'n (%)', numeric };
    return { label: column.label, aside: column.unit ?? undefined, numeric };
  }

  const shown = columns.filter((column) => !(incidence && column.name === 'percent'));
  const totalCell = (all: Row, column: ResultColumn): Cell =>
    column.purpose === 'measure' && column.name in all
      ? cell(column, all, true)
      : { text: column === groups[0] ? 'Overall' : '', sortBy: null };
  return {
    headings: shown.map(heading),
    rows: rows.map((row) => shown.map((column) => cell(column, row))),
    total: totals && groups.length && rows.length > 1 ? shown.map((column) => totalCell(totals, column)) : undefined,
  };
}

/** The arm columns of a table, or nothing where two rows would fall in one cell. */
function pivot(
  rows: Row[],
  totals: Row | null,
  groups: ResultColumn[],
  arm: ResultColumn,
  value: ResultColumn,
  incidence: boolean,
  cell: (row: Row, ofAll?: boolean) => Cell,
) {
  if (groupBy(rows, (row) => groupKey(row, groups)).size < rows.length) return undefined;
  const others = groups.filter((column) => column !== arm);
  const arms = [...groupBy(rows, (row) => groupKey(row, [arm]))];
  const oneDenominator = arms.every(([, own]) => own.every((row) => row.denominator === own[0].denominator));
  const overall = others.length === 0 && arms.length > 1 && totals && value.name in totals ? totals : null;

  const heading = (label: string, { denominator }: Row): Heading => {
    const size = oneDenominator && typeof denominator === 'number' ? `N = ${count(denominator)}` : 'n/N (%)';
    return { label, aside: incidence ? size : value.label, numeric: true };
  };
  const armCell = (row: Row | undefined): Cell => {
    if (!row) return { text: MISSING, sortBy: null };
    const plain = cell(row);
    if (oneDenominator || !incidence) return plain;
    return { ...plain, text: `${plain.text}/${measure('denominator', row.denominator)}`, sortBy: row.percent ?? null };
  };

  return {
    headings: [
      ...arms.map(([, [first]]) => heading(groupName(first, [arm]), first)),
      ...(overall ? [heading('Overall', overall)] : []),
    ],
    lines: [...groupBy(rows, (row) => groupKey(row, others)).values()].map((line) => ({
      first: line[0],
      cells: [
        ...arms.map(([key]) => armCell(line.find((row) => groupKey(row, [arm]) === key))),
        ...(overall ? [cell(overall, true)] : []),
      ],
    })),
  };
}

const natural = new Intl.Collator('en', { numeric: true });

/** Missing values come last either way, and ties keep their order. */
export function sorted(rows: Cell[][], sort: Sort | null): Cell[][] {
  if (!sort) return rows;
  return rows.toSorted((first, second) => {
    const [a, b] = [first[sort.column]?.sortBy ?? null, second[sort.column]?.sortBy ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : natural.compare(String(a), String(b));
    return sort.descending ? -order : order;
  });
}

/** The table as tab-separated text, for pasting into a spreadsheet without any cell becoming a formula. */
export function tabSeparated({ headings, rows, total }: Table): string {
  const field = (text: string) => {
    const line = text.replace(/\s+/g, ' ').trim();
    return /^[=+\-@"]/.test(line) && !/^-[\d,.]+$/.test(line) ? `'${line}` : line;
  };
  const head = headings.map(({ label, aside }) => (aside ? `${label}, ${aside}` : label));
  const body = (total ? [...rows, total] : rows).map((row) => row.map(({ text, aside }) => `${text} ${aside ?? ''}`));
  return [head, ...body].map((line) => line.map(field).join('\t')).join('\n');
}

/** The rows that hold every word of `search`. */
export function narrowed(table: Table, search: string): Table {
  if (!search.trim()) return table;
  const rows = table.rows.filter((row) => matches(row.map(({ text }) => text).join(' '), search));
  return { headings: table.headings, rows };
}
