import { expect, test } from 'vitest';
import type { Grid } from '../api';
import { asHtml, tabSeparated } from './copy';
import { arranged, labelOf, linesOver, narrowedGrid } from './exhibit';

const line = (depth: number, ...texts: string[]) => ({
  depth,
  is_heading: texts.length === 1,
  cells: texts.map((text) => ({ text })),
});

const grid: Grid = {
  title: '',
  notes: [],
  columns: [
    { heading: 'Term', aside: null, is_numeric: false },
    { heading: 'Drug', aside: { text: 'N = 9' }, is_numeric: true },
  ],
  lines: [
    line(0, 'Skin'),
    line(1, 'Rash'),
    line(2, 'Mild', '-1.2 (-3.4, 1.0)'),
    line(1, 'Itch'),
    line(2, 'Mild', '-4'),
    line(2, 'Severe', '0'),
    line(0, 'Heart'),
    line(1, '=Flutter', '1'),
  ],
};

test('a line is under its own headings and not under its neighbours’', () => {
  expect(linesOver(grid.lines, 5).map(labelOf)).toEqual(['Skin', 'Itch']);
  expect(linesOver(grid.lines, 6)).toEqual([]);
});

test('a search keeps the headings over what it finds, and all that is under a heading that it finds', () => {
  const found = (search: string) => narrowedGrid(grid, search).lines.map(labelOf);
  expect(found('severe')).toEqual(['Skin', 'Itch', 'Severe']);
  expect(found('rash')).toEqual(['Skin', 'Rash', 'Mild']);
  expect(found('heart mild')).toEqual([]);
});

test('a copy has every column on every line, and no formula', () => {
  const copied = tabSeparated(grid).split('\n');
  expect(copied.slice(0, 2)).toEqual(['Term\tDrug, N = 9', 'Skin\t']);
  expect([copied[3], copied[5], copied[8]]).toEqual(['Mild\t−1.2 (−3.4, 1.0)', 'Mild\t-4', "'=Flutter\t1"]);
});

test('a copied table is a real one, in which text stays text', () => {
  const odd = { ...grid, lines: [line(0, '<b>&', '1 (25.0%)'), line(0, 'two\tcells', '-2.5')] };
  const cells = [...asHtml(odd).matchAll(/<td ([^>]*)>(.*?)<\/td>/g)];
  expect(cells.map(([, , text]) => text)).toEqual(['&lt;b&gt;&amp;', '1 (25.0%)', 'two cells', '-2.5']);
  expect(cells.map(([, style]) => style?.includes('mso-number-format'))).toEqual([true, true, true, false]);
});

test('a sort goes by value or by rank, with missing values and the total last', () => {
  const visit = (text: string, rank: number, value: string) => ({
    ...line(0),
    cells: [{ text, rank }, { text: value }],
  });
  const total = { ...line(0, 'Overall', '99'), is_total: true };
  const lines = [visit('Screening', 0, '10'), visit('Baseline', 1, '–'), visit('Week 2', 2, '-9.5'), total];
  const order = (column: number, descending: boolean) =>
    arranged({ ...grid, lines }, { column, descending }, true).lines.map(labelOf);
  expect(order(1, false)).toEqual(['Week 2', 'Screening', 'Baseline', 'Overall']);
  expect(order(1, true)).toEqual(['Screening', 'Week 2', 'Baseline', 'Overall']);
  expect(order(0, true)).toEqual(['Week 2', 'Baseline', 'Screening', 'Overall']);
});

test('a title column stands once above each run, and a sort stays within it', () => {
  const columns = [{ heading: 'Class', aside: null, is_numeric: false, is_title: true }, ...grid.columns];
  const lines = [line(0, 'Skin', 'Rash', '1'), line(0, 'Skin', 'Itch', '2'), line(0, 'Heart', 'Flutter', '3')];
  const shown = arranged({ ...grid, columns, lines }, { column: 1, descending: true }, true);
  expect(shown.lines.map(labelOf)).toEqual(['Class: Skin', 'Itch', 'Rash', 'Class: Heart', 'Flutter']);
});
