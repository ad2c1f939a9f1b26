import type { Grid, GridLine, Opens } from '../api';
import { matches } from './format';
import type { Behind, Table } from './table';

/** Called with what was clicked, and the subjects that stand with it, in order. */
export type OnBehind = (behind: Behind, among: string[]) => void;

/** `about` names the number that was clicked. */
export const behindOf = (opens: Opens, about: string): Behind =>
  'profile' in opens ? opens : { row: opens.subjects, about };

/** Each subject whose profile these open, once and in order. */
export const profilesIn = (things: { opens?: Opens | null }[]) => [
  ...new Set(things.flatMap(({ opens }) => (opens && 'profile' in opens ? [opens.profile] : []))),
];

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
  return { ...grid, lines: grid.lines.filter((line) => kept.has(line)) };
}

/** For the clipboard. A true minus sign keeps a spreadsheet from taking “-1.2 (-3.4, 1.0)” for a formula. */
export const asTable = ({ columns, lines }: Grid): Table => ({
  headings: columns.map(({ heading, aside, is_numeric }) => ({
    label: heading,
    aside: aside?.text,
    numeric: is_numeric,
  })),
  rows: lines.map(({ cells }) =>
    columns.map(({ is_numeric }, column) => {
      const text = cells[column]?.text ?? '';
      return { text: is_numeric && text.includes(' ') ? text.replaceAll('-', '−') : text, sortBy: null };
    }),
  ),
});
