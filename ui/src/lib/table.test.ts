import { expect, test } from 'vitest';
import { type Table, asHtml } from './table';

test('a copied table is a real one, in which text stays text', () => {
  const table: Table = {
    headings: [
      { label: 'Term', numeric: false },
      { label: 'Placebo', aside: 'N = 4', numeric: true },
    ],
    rows: [
      [
        { text: '<b>&', sortBy: null },
        { text: '1', aside: '(25.0%)', sortBy: 1 },
      ],
      [
        { text: '=1+1', sortBy: null },
        { text: '-2.5', sortBy: -2.5 },
      ],
    ],
  };
  const cells = [...asHtml(table).matchAll(/<t[hd] ([^>]*)>(.*?)<\/t[hd]>/g)];
  expect(cells.map(([, , text]) => text)).toEqual([
    'Term',
    'Placebo, N = 4',
    '&lt;b&gt;&amp;',
    '1 (25.0%)',
    "'=1+1",
    '-2.5',
  ]);
  expect(cells.map(([, style]) => style?.includes('mso-number-format'))).toEqual([true, true, true, true, true, false]);
});
