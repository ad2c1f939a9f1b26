import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// A study small enough to answer every question by eye. Subject 10 was randomised and never dosed.
const SUBJECTS = `
  USUBJID | TRT01P   | TRT01A   | SEX | AGE | SAFFL | ITTFL
  T-01    | Placebo  | Placebo  | F   | 41  | Y     | Y
  T-02    | Placebo  | Placebo  | M   | 52  | Y     | Y
  T-03    | Placebo  | Placebo  | F   | 63  | Y     | Y
  T-04    | Placebo  | Placebo  | M   | 74  | Y     | Y
  T-05    | Testamab | Testamab | F   | 45  | Y     | Y
  T-06    | Testamab | Testamab | F   | 56  | Y     | Y
  T-07    | Testamab | Testamab | M   | 67  | Y     | Y
  T-08    | Testamab | Testamab | M   | 78  | Y     | Y
  T-09    | Testamab | Testamab | F   | 59  | Y     | Y
  T-10    | Testamab | Testamab | M   | 65  | N     | Y`;

export const MARKUP = '<img src=x><b>BOLD</b>';

const EVENTS = `
  USUBJID | AESEQ | AETERM         | AEDECOD  | AESEV    | AESER | AEREL    | TRTEMFL
  T-01    | 1     | HEADACHE       | HEADACHE | MILD     | N     | NONE     | Y
  T-02    | 1     | NAUSEA         | NAUSEA   | SEVERE   | N     | POSSIBLE | Y
  T-05    | 1     | HEADACHE       | HEADACHE | MILD     | N     | POSSIBLE | Y
  T-05    | 2     | HEADACHE AGAIN | HEADACHE | SEVERE   | Y     | PROBABLE | Y
  T-06    | 1     | HEADACHE       | HEADACHE | MODERATE | N     | NONE     | Y
  T-06    | 2     | NAUSEA         | NAUSEA   | SEVERE   | N     | NONE     | Y
  T-07    | 1     | HEADACHE       | HEADACHE | MILD     | N     | NONE     | Y
  T-08    | 1     | ${MARKUP}      | RASH     | MILD     | N     | PROBABLE | Y`;

const NUMBERS = ['AGE', 'AESEQ'];

function datasetJson(name: string, label: string, table: string) {
  const [names, ...rows] = table
    .trim()
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()));
  return JSON.stringify({
    datasetJSONCreationDateTime: '2026-01-01T00:00:00',
    datasetJSONVersion: '1.1.0',
    itemGroupOID: `IG.${name}`,
    name,
    label,
    records: rows.length,
    columns: names.map((column) => ({
      itemOID: `IT.${name}.${column}`,
      name: column,
      label: column === 'AESEV' ? 'Severity/Intensity' : '',
      dataType: NUMBERS.includes(column) ? 'integer' : 'string',
    })),
    rows: rows.map((row) => row.map((cell, index) => (NUMBERS.includes(names[index]) ? Number(cell) : cell))),
  });
}

/** Writes the study into a new folder, with its events as `edited`, and gives that folder's path. */
export function writeStudy(parent: string, name = 'tiny', edited = (events: string) => events): string {
  const folder = join(parent, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'adsl.json'), datasetJson('ADSL', 'Subject-Level Analysis', SUBJECTS));
  writeFileSync(join(folder, 'adae.json'), datasetJson('ADAE', 'Adverse Events Analysis', edited(EVENTS)));
  return folder;
}
