import { describe, expect, test } from 'vitest';
import type { ColumnPurpose, JsonValue } from '../api';
import { chooseChart } from './chart';
import { layOut } from './layout';
import type { Result } from './result';
import { type Table, inSections, sorted, tabSeparated } from './table';

const PURPOSES: Record<string, ColumnPurpose> = {
  arm: 'arm',
  visit: 'visit',
  term: 'group',
  sex: 'group',
  variable: 'group',
  PARAM: 'detail',
  USUBJID: 'subject_id',
  AGE: 'detail',
};

function result(header: string, ...rows: JsonValue[][]): Result {
  const names = header.split(' ');
  return {
    columns: names.map((name) => ({ name, label: name, purpose: PURPOSES[name] ?? 'measure', unit: null })),
    data: rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]]))),
    totals: null,
  };
}

const lines = (table: Table) => tabSeparated(table).replaceAll('\t', ' | ').split('\n');

const termsByArm = result(
  'term arm subjects denominator percent',
  ['RASH', 'A', 2, 10, 20],
  ['RASH', 'B', 0, 8, 0],
  ['COUGH', 'B', 4, 8, 50],
);

describe('the table', () => {
  test('puts n (%) under each arm’s N, and invents no zero for an absent row', () => {
    expect(lines(layOut(termsByArm, true))).toEqual([
      'term | A, N = 10, n (%) | B, N = 8, n (%)',
      'RASH | 2 (20.0%) | 0 (0.0%)',
      'COUGH | – | 4 (50.0%)',
    ]);
  });

  test('gives each cell its own N where an arm has several', () => {
    const bySex = result('arm sex subjects denominator percent', ['A', 'F', 3, 6, 50], ['A', 'M', 1, 4, 25]);
    expect(lines(layOut(bySex, true))).toEqual(['sex | A, n/N (%)', 'F | 3/6 (50.0%)', 'M | 1/4 (25.0%)']);
    expect(layOut(bySex, true).rows[1][1].behindDenominator).toEqual({
      row: bySex.data?.[1],
      about: 'A · M',
      part: 'denominator',
    });
  });

  test('drops no measure and no row to make arm columns', () => {
    const both = result('arm subjects denominator percent events', ['A', 2, 10, 20, 5]);
    expect(lines(layOut(both, true))).toEqual(['arm | A, N = 10', 'subjects, n (%) | 2 (20.0%)', 'events | 5']);
    expect(layOut(result('arm events', ['A', 1], ['A', 2]), true).rows).toHaveLength(2);
  });

  test('takes the overall figures from the engine, since groups may overlap', () => {
    const terms = result('term subjects', ['RASH', 2], ['COUGH', 4]);
    expect(lines(layOut({ ...terms, totals: { subjects: 5 } }, true)).at(-1)).toBe('Overall | 5');
  });

  test('opens the cell’s own row, and nothing behind a zero or hand-written SQL', () => {
    const [rash, cough] = layOut(termsByArm, true).rows;
    expect(cough[2].behind).toEqual({ row: termsByArm.data?.[2], about: 'COUGH · B' });
    expect(rash[2].behind).toBeUndefined();
    expect(layOut(termsByArm, false).rows[0][1].behind).toBeUndefined();
  });

  test('opens an arm’s N, a count of events and the censored, each for what it counts', () => {
    expect(layOut(termsByArm, true).headings[2].over?.behind).toMatchObject({ about: 'B', part: 'denominator' });
    const parts = (of: Result) =>
      layOut(of, true).rows[0].map(({ behind }) => behind && 'row' in behind && behind.part);
    expect(parts(result('subjects events', [2, 5]))).toEqual([undefined, 'records']);
    expect(parts(result('events censored', [2, 5]))).toEqual(['events', 'censored']);
  });

  test('never puts the study’s N under an arm’s name', () => {
    const arms = result('arm subjects denominator percent', ['A', 6, 10, 60], ['B', 4, 10, 40]);
    expect(lines(layOut({ ...arms, totals: { subjects: 10, denominator: 10, percent: 100 } }, true))).toEqual([
      'arm | subjects, n (%), N = 10',
      'A | 6 (60.0%)',
      'B | 4 (40.0%)',
      'Overall | 10 (100.0%)',
    ]);
  });

  test('says so when an N counts events', () => {
    const share = result('arm events denominator percent', ['A', 5, 10, 50]);
    expect(lines(layOut(share, true))[0]).toBe('arm | A, N = 10 events');
  });

  test('shows a long outer group once above its rows, and copies it on every row', () => {
    const [lying, standing] = ['After lying down for 5 minutes', 'After standing for 1 minute'];
    const rows = [
      ['A', lying, 1],
      ['B', lying, 2],
      ['A', standing, 3],
      ['B', standing, 4],
    ];
    const table = layOut(result('arm term max', ...rows), true);
    expect(inSections(table).runs.map(([title, own]) => [title, ...own.flat().map(({ text }) => text)])).toEqual([
      [`term: ${lying}`, 'A', '1', 'B', '2'],
      [`term: ${standing}`, 'A', '3', 'B', '4'],
    ]);
    expect(lines(table)[2]).toBe(`B | ${lying} | 2`);
    // Titles would undo a ranking that mixes the groups.
    expect(layOut(result('arm term max', rows[0], rows[3], rows[2], rows[1]), true).sections).toEqual([]);
  });

  test('says a wide listing’s one parameter once', () => {
    const listing = (...tests: string[]) =>
      layOut(result('USUBJID PARAM a b c d e', ...tests.map((name) => ['1', name, 1, 2, 3, 4, 5])), true).sections;
    const [alt, ast] = ['Alanine Aminotransferase (U/L)', 'Aspartate Aminotransferase (U/L)'];
    expect([listing(alt, alt), listing(alt, ast)]).toEqual([[1], []]);
  });

  test('sorts numbers by value, visits by time, and missing values last', () => {
    const { rows } = layOut(result('visit mean', ['Screening', 10], ['Baseline', null], ['Week 2', 9]), true);
    const visits = (column: number, descending: boolean) =>
      sorted(rows, { column, descending }).map(([cell]) => cell.text);
    expect(visits(1, false)).toEqual(['Week 2', 'Screening', 'Baseline']);
    expect(visits(1, true)).toEqual(['Screening', 'Week 2', 'Baseline']);
    expect(visits(0, true)).toEqual(['Week 2', 'Baseline', 'Screening']);
  });

  test('says that a median time to event was not reached', () => {
    const { rows } = layOut(result('subjects censored median', [9, 8, null]), true);
    expect(rows[0][2].text).toBe('Not reached');
  });

  test('is copied with text as text and negative numbers as numbers', () => {
    const odd = result('term mean', ['=1+1', -2.5], ['-A1', 1], ['two\tcells\nand lines', 1]);
    expect(lines(layOut(odd, false)).slice(1)).toEqual(["'=1+1 | -2.50", "'-A1 | 1.00", 'two cells and lines | 1.00']);
  });
});

describe('the chart', () => {
  const kind = (of: Result) => chooseChart(of, [])?.kind;

  test('suits the result', () => {
    expect(kind(termsByArm)).toBe('bars');
    expect(kind(result('visit mean', ['Day 1', 1], ['Day 8', 2]))).toBe('lines');
    expect(kind(result('arm min q1 median q3 max', ['A', 1, 2, 3, 4, 5], ['B', 1, 2, 3, 4, 5]))).toBe('boxes');
    expect(kind(result('USUBJID arm AGE', ['1', 'A', 60], ['2', 'B', 70]))).toBeUndefined();
    expect(kind(result('arm subjects censored median', ['A', 9, 2, 30], ['B', 9, 8, null]))).toBeUndefined();
  });

  test('shows events when the question counted events', () => {
    const both = result('arm subjects denominator percent events', ['A', 2, 10, 20, 5], ['B', 1, 10, 10, 9]);
    const asked = result('arm events subjects denominator percent', ['A', 5, 2, 10, 20], ['B', 9, 1, 10, 10]);
    expect(chooseChart(both, [])?.value.name).toBe('percent');
    expect(chooseChart(asked, [])?.value.name).toBe('events');
    const share = result('arm events denominator percent', ['A', 5, 10, 50], ['B', 9, 90, 10]);
    expect(chooseChart(share, [])?.value.name).toBe('percent');
  });

  test('gives quantities in different units an axis each', () => {
    const rows = ['Age', 'Weight'].flatMap((variable) => ['A', 'B'].map((arm) => [arm, variable, 1, 2, 3, 4, 5]));
    const chart = chooseChart(result('arm variable min q1 median q3 max', ...rows), []);
    expect(chart?.panels.map(({ title, points }) => [title, points.length])).toEqual([
      ['Age', 2],
      ['Weight', 2],
    ]);
  });

  test('is left out when every count is zero', () => {
    expect(kind(result('arm subjects denominator percent', ['A', 0, 10, 0], ['B', 0, 8, 0]))).toBeUndefined();
  });

  test('keeps visits in time order when an arm misses one', () => {
    const gaps = result(
      'arm visit mean',
      ['A', 'Day 1', 1],
      ['A', 'End', 1],
      ['B', 'Day 1', 1],
      ['B', 'Day 8', 1],
      ['B', 'End', 1],
    );
    expect(chooseChart(gaps, [])?.categories).toEqual(['Day 1', 'Day 8', 'End']);
  });

  test('gives an arm the same colour whichever others are shown', () => {
    expect(chooseChart(result('arm events', ['C', 1], ['A', 2]), ['A', 'B', 'C'])?.colours).toEqual([2, 0]);
  });

  test('says when it shows only the first categories', () => {
    const many = result('term subjects', ...Array.from({ length: 40 }, (_, index) => [`T${index}`, 1]));
    const chart = chooseChart(many, []);
    expect([chart?.panels[0].points.length, chart?.cutFrom]).toEqual([15, 40]);
  });
});
