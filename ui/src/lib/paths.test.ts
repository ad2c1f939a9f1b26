import { expect, test } from 'vitest';
import { studyNameFor } from './paths';

test.each([
  ['/trials/ABC-101/', 'ABC-101'],
  ['/trials/ABC-101/analysis/adam/datasets/adsl.xpt', 'ABC-101'],
  ['"C:\\Trials\\Study 1.2\\SDTM"', 'Study 1.2'],
  ['/downloads/ABC-101.zip', 'ABC-101'],
  ['', ''],
])('the study at %s is named %s', (path, name) => {
  expect(studyNameFor(path)).toBe(name);
});
