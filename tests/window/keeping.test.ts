// Studies, cuts, saved words and backups, in order: each test starts where the last one left the window.
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { writeStudy } from './study';
import { LAST, Window } from './window';

const window = new Window();
const study = writeStudy(window.folder);

beforeAll(() => window.open({ HOME: window.folder }));
afterEach(async ({ task }) => {
  await window.photograph(`keeping ${task.name}`);
  expect(await window.accessibilityFaults()).toEqual([]);
  await window.closeDialogs();
});
afterAll(() => window.close());

async function startImport(path: string, name: string) {
  await window.click('.switcher');
  await window.click('[role="menuitem"]', 'Open a study');
  await window.type('dialog input[placeholder]', path);
  await window.type('dialog input:not([placeholder], [type])', name);
}

async function imported(path: string, name: string) {
  await startImport(path, name);
  await window.press(Key.ENTER);
  await expect.poll(() => window.count('dialog')).toBe(0);
}

async function openProfile(subject: string) {
  await window.go('Safety review');
  await window.type('[aria-label="Subject id"]', subject, Key.ENTER);
  await window.find('dialog .sentence', subject);
}

test('a path may start at the home folder', async () => {
  await imported('~/tiny', 'tiny');
  await window.find('.report h1', 'tiny');
});

test('one file under a study’s name is asked about', async () => {
  await startImport(join(study, 'adsl.json'), 'TINY');
  await window.press(Key.ENTER);
  await window.find('dialog [role="note"]', 'gone or empty: ADAE');
  await window.find('dialog button', 'anyway');
});

test('a profile keeps its mark, and says what was saved from it', async () => {
  await openProfile('T-05');
  await window.click('dialog .actions button', 'Review');
  await window.click('dialog .review button', 'Mark reviewed');
  await window.find('dialog .actions .tag', 'Reviewed');
  await window.closeDialogs();
  await window.newConversation();
  await openProfile('T-05');
  await window.find('dialog .actions .tag', 'Reviewed');

  await window.click('dialog [aria-label="Export"]');
  await window.click('[role="menuitem"]', 'HTML');
  await window.chooseFile(join(window.folder, 'profile.html'), 'Export');
  await window.click('dialog .saved button', 'Dismiss');
});

test('a mark’s trail entry names its answer and opens it', async () => {
  await window.go('Audit trail');
  await window.click('.trail .line', /Review .*T-05/);
  await window.click('.trail dd button', 'Open');
  await window.find('dialog .sentence', 'T-05');
  await window.find('dialog .actions .tag', 'Reviewed');
});

test('a count and a subject from an earlier cut open in that cut', async () => {
  await window.go('Ask');
  await window.ask('How many subjects had headache?');
  const events = join(study, 'adae.json');
  writeFileSync(events, readFileSync(events, 'utf8').replace('T-07', 'T-03'));
  await imported(study, 'tiny');
  await window.click('.conversations .title', 'headache');
  await window.click(`${LAST} .result button`, '4');
  await window.click('dialog td button', 'T-07');
  await window.click('dialog .source');
  await window.click('[role="menuitem"]', 'ADAE');
  await window.find('[aria-label="Rows of ADAE"] td', 'HEADACHE');
  await window.click('dialog button', 'Open the profile');
  await window.find('dialog .profile', /1 adverse event.*an earlier data cut/);
});

test('an earlier cut is marked as such while it is open', async () => {
  await window.go('Study');
  await window.click('.cuts button', 'Open this cut');
  await window.find('.switcher', 'An earlier cut');
});

test('a missing cut is named at the start, and can be withdrawn', async () => {
  const folder = join(window.folder, 'home/studies');
  const cuts = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /tiny.*duckdb$/.test(name));
  rmSync(join(folder, cuts.sort()[1]));
  await window.restart('dialog');
  await window.find('dialog [role="alert"]', 'is missing');
  await window.photograph('keeping missing cut');
  await window.click('dialog .cut:first-of-type button', 'Withdraw');
  await window.type('dialog form input', 'Lost', Key.ENTER);
  await window.find('.report .cut', /Newest.*In view/);
  await window.find('.report .cut', 'Withdrawn');
});

test('a term group is not saved half made, taken over or lost', async () => {
  await window.go('Settings');
  await window.click('button', 'Add a term group');
  await window.type('dialog .entry input', 'gut and head');
  await window.click('dialog .terms label', 'NAUSEA');
  await window.type('[aria-label="Find a term of this study"]', 'head', Key.ENTER);
  await window.click('dialog .terms label', 'HEADACHE');
  await window.click('dialog button', 'Save');
  await window.find('li', 'gut and head means NAUSEA, HEADACHE');

  await window.click('button', 'Add a synonym');
  await window.type('dialog input', 'rash');
  await window.type('dialog .entry:first-child input', 'Gut and head', Key.ENTER);
  await window.find('dialog [role="note"]', 'already means: NAUSEA, HEADACHE');
  await window.click('dialog button', 'Cancel');

  await window.click('[aria-label="Forget “gut and head”"]');
  await window.click('button', 'Undo');
  await window.find('li', 'gut and head means NAUSEA, HEADACHE');
});

test('a study is renamed and archived', async () => {
  await window.go('Study');
  await window.click('[aria-label="Rename or archive this study"]');
  await window.click('[role="menuitem"]', 'Rename');
  await window.type('dialog input', 'Phase 2', Key.ENTER);
  await window.find('.switcher', 'Phase 2');
  await window.find('.conversations .title', 'headache');
  await window.click('[aria-label="Rename or archive this study"]');
  await window.click('[role="menuitem"]', 'Archive');
  await window.find('.report', 'The study is archived');
  await window.click('.switcher');
  expect(await window.texts('[role="menuitem"]')).toEqual(['demo', 'Archived studies…', 'Open a study…']);
  await window.press(Key.ESCAPE);
});

/** Claude's section loads last, and moves what is under it. */
async function settings() {
  await window.go('Settings');
  await window.find('button', 'This computer');
}

test('a backup is made and restored', async () => {
  const file = join(window.folder, 'kept.zip');
  await settings();
  await window.click('button', 'Back up…');
  await window.chooseFile(file, 'Back up');
  await window.find('[aria-label="Backup"]', /Backed up to.*Intact/);
  await imported(study, 'later');

  await settings();
  await window.click('button', 'Restore a backup');
  await window.chooseFile(file, 'Restore a backup');
  await window.click('dialog button', 'Restore');
  const section = await window.find('[aria-label="Backup"]', /Restored.*before-restore.*Intact/);
  await window.driver.executeScript('arguments[0].scrollIntoView()', section);
  await window.click('.switcher');
  expect(await window.texts('[role="menuitem"]')).not.toContain('later');
  await window.press(Key.ESCAPE);
});

test('an encoding is named at import', async () => {
  mkdirSync(join(window.folder, 'japan'));
  writeFileSync(join(window.folder, 'japan/adsl.csv'), Buffer.from('USUBJID,SITE\n1,\x93\x8c\x8b\x9e\n', 'latin1'));
  await startImport(join(window.folder, 'japan'), 'japan');
  await window.click('dialog option', 'Shift JIS');
  await window.click('dialog button', 'Import');
  await window.find('.report .warning', '東京');
});
