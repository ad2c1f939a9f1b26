import { expect, test } from 'vitest';
import { emphasis, recorded, relativeDay } from './format';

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
