import { expect, test } from 'vitest';
import { sqlTokens } from './sql';

test('colours no keyword inside text, a quoted name or a comment, and loses no character', () => {
  const sql = `select "FROM", 'it''s where' -- and\nFROM ADSL WHERE A = 'open`;
  const tokens = sqlTokens(sql);
  expect(tokens.map(({ text }) => text).join('')).toBe(sql);
  expect(tokens.filter(({ kind }) => kind === 'keyword').map(({ text }) => text)).toEqual(['select', 'FROM', 'WHERE']);
});
