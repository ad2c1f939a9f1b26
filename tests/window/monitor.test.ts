// A medical monitor's whole round, in order: each test starts where the last one left the window.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { writeStudy } from './study';
import { LAST, Window } from './window';

const window = new Window();
const first = writeStudy(window.folder);
const next = writeStudy(
  window.folder,
  'next',
  (events) => `${events.replace(/(T-01.*MILD +\| )N/, '$1Y')}\nT-09 | 1 | SEPSIS | SEPSIS | SEVERE | Y | NONE | Y`,
);

beforeAll(() => window.open());
afterEach(() => window.closeDialogs());
afterAll(() => window.close());

async function startImport(path: string) {
  await window.click('.switcher');
  await window.click('[role="menuitem"]', 'Open a study');
  await window.type('dialog input[placeholder]', path);
  await window.type('dialog input:not([placeholder], [type])', 'running');
}

async function finishImport() {
  await window.click('dialog button', 'Show what is withheld');
  await window.find('dialog [aria-label="Withheld"]', 'ADSL.TRT01A');
  await window.inspect('monitor import');
  await window.click('dialog button', /^\s*Import\s*$/);
  await expect.poll(() => window.count('dialog')).toBe(0);
}

async function openWorklist() {
  await window.go('Changes');
  await window.click('.segments button', 'Worklist');
}

const worklist = () =>
  window.texts('[aria-label="Worklist"] td:nth-child(-n + 2)').then((cells) => cells.map((own) => own.trim()));

test('the demo has a second cut to try', async () => {
  await window.go('Changes');
  await window.click('.monitor button', 'next cut');
  await window.find('[aria-label="Deaths"]', '1 subject');
  await window.inspect('monitor demo changes');
  await window.click('[aria-label="New or upgraded serious events"] .link');
  await window.find('dialog tr.changed');
  await window.inspect('monitor demo profile');
});

test('a blinded import shows its list first, and then no arm', async () => {
  await startImport(first);
  await window.click('dialog input[type="checkbox"]');
  await finishImport();
  await window.find('.switcher .tag', 'Blinded');
  await window.go('Ask');
  await window.ask('How many subjects had a serious adverse event, by arm?');
  await window.find(`${LAST} .actions .tag`, 'Blinded');
  expect((await window.texts('body')).join()).not.toMatch(/Testamab|Placebo/);
});

test('subjects are reviewed by keyboard', async () => {
  await openWorklist();
  await window.click('[aria-label="Worklist"] .link', 'T-01');
  await window.find('dialog .standing', 'Not reviewed');
  await window.press(Key.CONTROL, Key.ENTER, Key.NULL);
  await window.find('dialog .sentence', 'T-02');
  await window.type(
    '[aria-label="Note on this subject"]',
    'Was the nausea severe?',
    Key.CONTROL,
    Key.SHIFT,
    Key.ENTER,
    Key.NULL,
  );
  await window.find('dialog .sentence', 'T-03');
  await window.press(Key.ALT, Key.ARROW_LEFT, Key.NULL);
  await window.find('dialog .standing', 'Queried');
  await window.closeDialogs();
  await window.find('.segments button', 'Left to review 8');
});

test('the next cut stays blinded, and leads with its serious events', async () => {
  await startImport(next);
  await finishImport();
  await window.go('Changes');
  await window.find('[aria-label="New or upgraded serious events"]', '2 subjects');
  await window.type('[aria-label="Search the records"]', 'sepsis');
  await expect.poll(() => window.texts('[aria-label="Records"] .link')).toEqual(['T-09']);
});

test('the mark on a subject whose records changed went stale, and the others held', async () => {
  await openWorklist();
  await window.click('.segments button', 'All 10');
  await expect
    .poll(async () => (await worklist()).slice(0, 6))
    .toEqual(['T-01', 'Changed since review', 'T-02', 'Queried', 'T-03', 'Not reviewed']);
  await window.inspect('monitor worklist');
  await window.click('[aria-label="Worklist"] .link', 'T-01');
  await window.find('dialog details', /AESER\s+N → Y/);
  await window.find('dialog tr.changed', 'HEADACHE');
  await window.click('dialog button', 'Mark subject reviewed');
  await window.find('dialog .standing', /^Reviewed$/);
  await window.closeDialogs();
  await window.click('.monitor button', 'Open queries');
  await window.chooseFile(join(window.folder, 'queries.xlsx'), 'Export');
  await window.find('.saved', 'queries.xlsx');
  await window.click('.saved button');
});

test('a rerun can be searched and reopened', async () => {
  // The question has changed, and so has the first of the three profiles that were opened after it.
  await window.click('aside li button', 'serious adverse event');
  await window.click('.bar button', 'Rerun');
  await window.find('dialog [role="status"]', '2 of 4 answers changed');
  await window.type('dialog [aria-label^="Search"]', 'T-04');
  await expect.poll(() => window.count('dialog section')).toBe(0);
  await window.click('dialog button', 'Open the new answers');
  await window.click('.bar button', 'What this rerun changed');
  await window.find('dialog section', 'T-09');
  await window.inspect('monitor rerun');
});

test('an answer’s subjects become a cohort, and the work is handed over', async () => {
  await window.click('article:first-of-type [aria-label="Export"]');
  await window.click('[role="menuitem"]', 'cohort');
  await window.type('dialog input', 'watch list', Key.ENTER);
  await window.find('dialog [role="status"]', '3 subjects');
  await window.closeDialogs();
  await window.go('Settings');
  await window.find('li', 'watch list');
  await window.find('button', 'Apply');
  await window.click('button', 'Hand over…');
  const file = join(window.folder, 'work.zip');
  await window.chooseFile(file, 'Hand over');
  await expect.poll(() => existsSync(file)).toBe(true);
  await window.click('.saved button');
  await window.click('button', 'colleague’s file');
  await window.chooseFile(file, 'Take in a hand-over file');
  await window.click('dialog button', 'Take in');
  await window.find('[role="status"]', 'Marks on subjects added: 0');
});
