import type { DrillPart, Grid, GridCell, GridLine, Opens, Row } from '../api';
import { MISSING, matches } from './format';
import { groupBy } from './groups';

/** What was clicked: a group's subjects, with a name for that number, or a subject's rows or profile. */
export type Behind = { row: Row; about: string } | { subject: string } | { profile: string };

/** Called with what was clicked, and the subjects that stand with it, in order. */
export type OnBehind = (behind: Behind, among: string[]) => void;

export type Sort = { column: number; descending: boolean };

export const behindOf = (opens: Opens, about: string): Behind =>
  'subjects' in opens ? { row: opens.subjects, about } : opens;

/** Which of a row's numbers is opened, if not its subjects. */
export const partOf = (row: Row) => (row['which number'] ?? undefined) as DrillPart | undefined;

export function hintFor(opens: Opens): string {
  if ('profile' in opens) return 'Open this subject’s profile';
  if ('subject' in opens) return 'Show this subject’s source rows and profile';
  if (partOf(opens.subjects) === 'denominator') return 'Show what the percent is of';
  return partOf(opens.subjects) === 'records' ? 'Show these records' : 'Show these subjects';
}

/** Each subject that these lines open, once and in order. */
export const subjectsIn = (lines: GridLine[]) => [
  ...new Set(
    lines
      .flatMap(({ cells }) => cells)
      .flatMap(({ opens }) => (!opens || 'subjects' in opens ? [] : Object.values(opens))),
  ),
];

/** Whether a table is one line of numbers, which read better as labelled figures. */
export const isFigures = ({ columns, lines, is_sortable }: Grid) =>
  Boolean(is_sortable) && lines.length === 1 && columns.every(({ is_numeric }) => is_numeric);

/** The parts of “3 (25.0%)” or “3/12 (25.0%)”, so that each count can be a link of its own. */
export function countsIn(text: string): { lead: string; denominator?: string; share?: string } {
  const [, lead = text, denominator, share] = /^(\d+)(?:\/(\d+))? (\([^(]+%\))$/.exec(text) ?? [];
  return { lead, denominator, share };
}

const natural = new Intl.Collator('en', { numeric: true });

function rankOf({ rank, text }: GridCell, isNumeric: boolean): number | string | null {
  if (rank !== undefined) return rank;
  if (['', MISSING, 'Missing'].includes(text)) return null;
  return isNumeric && !Number.isNaN(parseFloat(text)) ? parseFloat(text) : text;
}

/** Missing values come last either way, and ties keep their order. */
function sorted(lines: GridLine[], { column, descending }: Sort, isNumeric: boolean): GridLine[] {
  const ranked = lines.map((line) => ({ line, rank: rankOf(line.cells[column] ?? { text: '' }, isNumeric) }));
  ranked.sort(({ rank: a }, { rank: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : natural.compare(String(a), String(b));
    return descending ? -order : order;
  });
  return ranked.map(({ line }) => line);
}

/** The table as it is read. With `hasTitles`, its title columns stand once above each run, and a sort stays within runs. */
export function arranged(grid: Grid, sort: Sort | null, hasTitles: boolean): Grid {
  const isTitle = (_: unknown, column: number) => hasTitles && grid.columns[column]?.is_title;
  const kept = <T>(all: T[]) => all.filter((one, column) => !isTitle(one, column));
  const columns = kept(grid.columns);
  const inOrder = (lines: GridLine[]) =>
    sort ? sorted(lines, sort, columns[sort.column]?.is_numeric ?? false) : lines;
  const body = grid.lines.filter(({ is_total }) => !is_total);
  const totals = grid.lines.filter(({ is_total }) => is_total);
  if (columns.length === grid.columns.length) return { ...grid, lines: [...inOrder(body), ...totals] };

  const title = ({ cells }: GridLine) =>
    cells.flatMap(({ text }, at) => (isTitle(text, at) ? [`${grid.columns[at]?.heading}: ${text}`] : [])).join(' · ');
  const runs = [...groupBy(body, title)].flatMap(([text, own]) => [
    { depth: 0, is_heading: true, cells: [{ text }] },
    ...inOrder(own.map((line) => ({ ...line, depth: 1, cells: kept(line.cells) }))),
  ]);
  const overall = totals.map((line) => ({ ...line, cells: [...line.cells.slice(0, 1), ...kept(line.cells).slice(1)] }));
  return { ...grid, columns, lines: [...runs, ...overall] };
}

/** The lines that a line is indented under, from the outermost. */
export function linesOver(lines: GridLine[], place: number): GridLine[] {
  const over: GridLine[] = [];
  let depth = lines[place]?.depth ?? 0;
  for (let above = place - 1; above >= 0 && depth > 0; above -= 1) {
    const line = lines[above];
    if (line && line.depth < depth) {
      depth = line.depth;
      over.unshift(line);
    }
  }
  return over;
}

export const labelOf = (line: GridLine) => line.cells[0]?.text ?? '';

/** The lines that, with their headings, hold every word of `search`, still under those headings. */
export function narrowedGrid(grid: Grid, search: string): Grid {
  if (!search.trim()) return grid;
  const kept = new Set(
    grid.lines.flatMap((line, place) => {
      const over = linesOver(grid.lines, place);
      const words = [...over.map(labelOf), ...line.cells.map(({ text }) => text)].join(' ');
      return matches(words, search) ? [...over, line] : [];
    }),
  );
  return { ...grid, lines: grid.lines.filter((line) => kept.has(line) && !line.is_total) };
}
