import type { DrillPart, JsonValue, Row } from '../api';
import { matches } from './format';
import { groupBy } from './result';

/** What a click on a cell opens: a group's subjects (`row: null` for every group's), or a subject's rows or profile. */
export type Behind = { row: Row | null; about: string; part?: DrillPart } | { subject: string } | { profile: string };

export type Cell = {
  text: string;
  aside?: string;
  sortBy: JsonValue;
  behind?: Behind;
  /** Where `text` is "n/N", what a click on the N opens. */
  behindDenominator?: Behind;
};
/** `behind` is what a click on `aside` opens. */
export type Label = { label: string; aside?: string; behind?: Behind };
/** Neighbours that share one `over` stand under it together. */
export type Heading = Label & { numeric: boolean; over?: Label };
export type Table = {
  headings: Heading[];
  rows: Cell[][];
  total?: Cell[];
  /** Columns that repeat down runs of rows, and may stand once above each run. */
  sections?: number[];
  /** Whether the rows are different measures, which it means nothing to sort. */
  unsortable?: boolean;
};
/** A row of cells, or the title above a run of them. */
export type Line = Cell[] | { title: string };
export type Sort = { column: number; descending: boolean };

export function hintFor(behind: Behind): string {
  if ('profile' in behind) return 'Open this subject’s profile';
  if ('subject' in behind) return 'Show this subject’s source rows and profile';
  if (behind.part === 'denominator') return 'Show what the percent is of';
  return behind.part === 'records' ? 'Show these records' : 'Show these subjects';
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

/** The table without its section columns, and each section’s title with its rows. */
export function inSections(table: Table): { table: Table; runs: [string, Cell[][]][] } {
  const { sections = [], headings, total } = table;
  if (sections.length === 0) return { table, runs: [['', table.rows]] };
  const kept = <T>(line: T[]) => line.filter((_, column) => !sections.includes(column));
  const title = (row: Cell[]) => sections.map((at) => `${headings[at]?.label}: ${row[at]?.text}`).join(' · ');
  const runs = [...groupBy(table.rows, title)].map(([name, rows]): [string, Cell[][]] => [name, rows.map(kept)]);
  const overall = total && [...total.slice(0, 1), ...kept(total).slice(1)];
  return { table: { headings: kept(headings), rows: runs.flatMap(([, rows]) => rows), total: overall }, runs };
}

/** The table’s lines of text, in which no cell can become a formula. */
function fields({ headings, rows, total }: Table): string[][] {
  const field = (text: string) => {
    const line = text.replace(/\s+/g, ' ').trim();
    return /^[=+\-@"]/.test(line) && !/^-[\d,.]+$/.test(line) ? `'${line}` : line;
  };
  const head = headings.map(({ label, aside, over }) =>
    [over?.label, over?.aside, label, aside].filter(Boolean).join(', '),
  );
  const body = (total ? [...rows, total] : rows).map((row) => row.map(({ text, aside }) => `${text} ${aside ?? ''}`));
  return [head, ...body].map((line) => line.map(field));
}

export const tabSeparated = (table: Table) =>
  fields(table)
    .map((line) => line.join('\t'))
    .join('\n');

/** The table as Word and Excel take it from the clipboard. */
export function asHtml(table: Table): string {
  const cell = (tag: string) => (text: string, column: number) => {
    const numeric = table.headings[column]?.numeric;
    // Excel would otherwise drop an id’s leading zeros, and read 3/12 as a date.
    const keep = numeric && /^-?[\d,.]+%?$/.test(text) ? '' : ` style="mso-number-format:'\\@'"`;
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    return `<${tag} align="${numeric ? 'right' : 'left'}"${keep}>${escaped}</${tag}>`;
  };
  const [head, ...body] = fields(table).map((line, row) => `<tr>${line.map(cell(row ? 'td' : 'th')).join('')}</tr>`);
  const grid = `<thead>${head}</thead><tbody>${body.join('')}</tbody>`;
  return `<meta charset="utf-8"><table border="1" cellspacing="0" cellpadding="4">${grid}</table>`;
}

/** The rows that hold every word of `search`. */
export function narrowed(table: Table, search: string): Table {
  if (!search.trim()) return table;
  const rows = table.rows.filter((row) => matches(row.map(({ text }) => text).join(' '), search));
  return { headings: table.headings, rows, unsortable: table.unsortable };
}

/** What a table calls when a cell is clicked, with its rows as they then stand. */
export type OnOpen = (behind: Behind, rows?: Line[]) => void;

/** Each subject that these rows can open, once and in order. */
export const subjectsIn = (rows: Line[] = []) => [
  ...new Set(
    rows
      .flatMap((line) => ('title' in line ? [] : line))
      .flatMap(({ behind }) =>
        !behind || 'row' in behind ? [] : ['subject' in behind ? behind.subject : behind.profile],
      ),
  ),
];
