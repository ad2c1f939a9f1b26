import type { JsonValue, Row } from '../api';
import { matches } from './format';

/** What a click on a cell opens: a group's subjects (`row: null` for every group's), or one subject's rows. */
export type Behind = { row: Row | null; about: string } | { subject: string };

export type Cell = { text: string; aside?: string; sortBy: JsonValue; behind?: Behind };
export type Label = { label: string; aside?: string };
/** Neighbours that share one `over` stand under it together. */
export type Heading = Label & { numeric: boolean; over?: Label };
export type Table = { headings: Heading[]; rows: Cell[][]; total?: Cell[] };
export type Sort = { column: number; descending: boolean };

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
  const head = headings.map(({ label, aside, over }) =>
    [over?.label, over?.aside, label, aside].filter(Boolean).join(', '),
  );
  const body = (total ? [...rows, total] : rows).map((row) => row.map(({ text, aside }) => `${text} ${aside ?? ''}`));
  return [head, ...body].map((line) => line.map(field).join('\t')).join('\n');
}

/** The rows that hold every word of `search`. */
export function narrowed(table: Table, search: string): Table {
  if (!search.trim()) return table;
  const rows = table.rows.filter((row) => matches(row.map(({ text }) => text).join(' '), search));
  return { headings: table.headings, rows };
}
