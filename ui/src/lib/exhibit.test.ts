import { expect, test } from 'vitest';
import type { Grid } from '../api';
import { asTable, labelOf, linesOver, narrowedGrid } from './exhibit';
import { tabSeparated } from './table';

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
  const copied = tabSeparated(asTable(grid)).split('\n');
  expect(copied.slice(0, 2)).toEqual(['Term\tDrug, N = 9', 'Skin\t']);
  expect([copied[3], copied[5], copied[8]]).toEqual(['Mild\t−1.2 (−3.4, 1.0)', 'Mild\t-4', "'=Flutter\t1"]);
});
