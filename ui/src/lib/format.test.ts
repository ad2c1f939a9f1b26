import { expect, test } from 'vitest';
import { decimalsFor, emphasis, measure, percent, recorded, relativeDay } from './format';

test('a percent never rounds some to none, or nearly all to all', () => {
  expect([0, 0.02, 6.299, 99.98, 100].map(percent)).toEqual(['0.0%', '<0.1%', '6.3%', '>99.9%', '100.0%']);
});

test('a column of a statistic has enough decimals for its smallest value', () => {
  expect(decimalsFor('mean', [75, 74.381])).toBe(2);
  expect(decimalsFor('mean', [0.412, 0.398])).toBe(3);
  expect(decimalsFor('mean', [12.5, 0.0004])).toBe(4);
  expect(decimalsFor('max', [89, 88, null])).toBe(0);
  expect(decimalsFor('median', [76, 77.5])).toBe(1);
});

test('measures read as they do in a study report', () => {
  expect(measure('events', 1126)).toBe('1,126');
  expect(measure('p_value', 0.00004)).toBe('<0.001');
  expect(measure('mean', -1e-15)).toBe('0.000');
  expect(measure('median', null)).toBe('–');
});

test('a recorded value keeps its digits and gains no separators', () => {
  expect([2014, 0.1 + 0.2, 1234.5678, '007'].map(recorded)).toEqual(['2014', '0.3', '1234.5678', '007']);
});

test('only paired asterisks are emphasis', () => {
  expect(emphasis('**3** had <b>RASH</b> ** 2')).toEqual([
    { text: '', strong: false },
    { text: '3', strong: true },
    { text: ' had <b>RASH</b> ** 2', strong: false },
  ]);
});

test('days are named from the reviewer’s own calendar', () => {
  const now = new Date(2026, 2, 1, 0, 30);
  const days = [new Date(2026, 2, 1, 0, 5), new Date(2026, 1, 28, 23, 50), new Date(2026, 1, 27, 12)];
  expect(days.map((day) => relativeDay(day.toISOString(), now))).toEqual(['Today', 'Yesterday', '27 Feb 2026']);
});
