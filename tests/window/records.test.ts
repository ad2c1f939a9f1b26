// An answer's way to an auditor, in order: each test starts where the last one left the window.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { writeStudy } from './study';
import { LAST, TARGET, Window } from './window';

const window = new Window();
const study = writeStudy(window.folder);
const run = promisify(execFile);

beforeAll(() => window.open());
afterEach(async ({ task }) => {
  await window.photograph(`records ${task.name}`);
  expect(await window.accessibilityFaults()).toEqual([]);
});
afterAll(() => window.close());

async function exported(menu: string, format: string, name: string) {
  const path = join(window.folder, name);
  await window.click(`[aria-label="${menu}"]`);
  await window.click('[role="menuitem"]', format);
  await window.chooseFile(path, 'Export');
  await window.find('.saved', name);
  await window.click('.saved button', 'Dismiss');
  return readFileSync(path, 'utf8');
}

async function importStudy() {
  await window.click('.switcher');
  await window.click('[role="menuitem"]', 'Open a study');
  await window.type('dialog input[placeholder]', study, Key.ENTER);
  await expect.poll(() => window.count('dialog')).toBe(0);
  await window.find('.report h1', 'tiny');
}

test('a copied table pastes as a table and as text', async () => {
  await importStudy();
  await window.go('Ask');
  await window.ask('How many subjects had headache, by arm?');
  await window.click(`${LAST} button`, 'Copy table');
  await window.find(`${LAST} button`, 'Copied');
  await window.driver.executeScript(`addEventListener('paste', (event) => {
    event.preventDefault();
    const page = new DOMParser().parseFromString(event.clipboardData.getData('text/html'), 'text/html');
    window.pasted = [event.clipboardData.getData('text/plain'), [...page.querySelectorAll('td')].map((cell) => cell.textContent)];
  })`);
  await window.type('[aria-label="Question"]', Key.CONTROL, 'v');
  await expect
    .poll(() => window.driver.executeScript('return window.pasted'))
    .toEqual([expect.stringContaining('\t1 (25.0%)\t'), expect.arrayContaining(['1 (25.0%)', '3 (60.0%)'])]);
});

test('an answer is queried and replayed', async () => {
  await window.click(`${LAST} .actions button`, 'Review');
  await window.type('[aria-label="Review note"]', 'Is T-07 right?');
  await window.click('.review button', 'Raise a query');
  await window.find('.review .mark', 'Queried Is T-07 right?');
  await window.find(`${LAST} .actions .tag`, 'Queried');
  await window.click('.review button', 'Replay');
  await window.find('.replayed', 'Identical');
});

test('an answer and a conversation are exported through the save dialog', async () => {
  const [turn] = JSON.parse(await exported('Export', 'JSON', 'answer.json')).turns;
  expect([turn.response.totals.subjects, turn.reviews[0].note]).toEqual([4, 'Is T-07 right?']);
  await window.ask('How many subjects had nausea?');
  expect(await exported('Export conversation', 'HTML', 'both.html')).toMatch(/had headache.*had nausea/s);
});

test('a second import adds a data cut', async () => {
  // The headache moves from T-07, on Testamab, to T-03, on placebo.
  const events = join(study, 'adae.json');
  writeFileSync(events, readFileSync(events, 'utf8').replace('T-07', 'T-03'));
  await importStudy();
  await expect.poll(() => window.count('.cuts .cut')).toBe(2);
  await window.click('.cuts button', 'Open this cut');
  await window.find('.cuts .cut:last-child', 'In view');
  await window.click('.cuts button', 'Open this cut');
  await window.find('.cuts .cut', /Newest.*In view/);
  await window.click('.cuts summary', 'Newest');
  await window.find('.cuts .cut', /Newest.*adae\.json [0-9a-f]{64}.*In view/);
});

test('a rerun shows what changed and who came or went', async () => {
  await window.click('.conversations .title', 'headache');
  await window.find('.actions .tag', 'Queried');
  await window.click('.bar button', 'Rerun');
  await window.find('dialog [role="status"]', '1 of 2 answers changed');
  expect(await window.texts('dialog .subjects .moved')).toEqual(['Came (1) T-03', 'Went (1) T-07']);
  await window.find('dialog .changes tr', /^Placebo Subjects 1 → 2 % 25 → 50/);
});

test('the trail is filtered, exported and verified', async () => {
  await window.click('dialog button', 'Open the new answers');
  await window.find('.conversations .current', 'Rerun:');
  await window.go('Audit trail');
  await window.type('[aria-label="Search the trail"]', 'T-07 right');
  await window.find('.trail .total', 'Entries: 1.');
  expect((await exported('Export trail', 'CSV', 'trail.csv')).trim().split('\n')).toHaveLength(2);
  await window.type('[aria-label="Search the trail"]');
  await window.click('.trail .line', 'trail.csv');
  await window.click('.trail button', 'Verify');
  await window.find('.verdict', 'Intact');
});

test('an export is replayed from its file', async () => {
  await window.click('.trail button', 'Replay an export');
  await window.chooseFile(join(window.folder, 'answer.json'), 'Replay an export');
  await window.find('dialog .replayed', /^Identical.*the one in the trail/);
});

test('the window and the command line write at once', async () => {
  await window.click('dialog [aria-label="Close"]');
  await window.go('Ask');
  const env = { ...process.env, SAGE_HOME: join(window.folder, 'home') };
  const chat = run(join(TARGET, 'debug/sage-cli'), ['chat', '--reader', 'built-in'], { env });
  for (const age of [50, 60, 70]) {
    chat.child.stdin?.write(`How many men are older than ${age}?\n`.repeat(5));
    await window.ask(`How many women are older than ${age}?`);
  }
  chat.child.stdin?.end();
  await chat;
  await window.go('Audit trail');
  await window.type('[aria-label="Search the trail"]', 'are older than');
  await window.find('.trail .total', 'Entries: 18.');
  await window.click('.trail button', 'Verify');
  await window.find('.verdict', 'Intact');
});

test('a changed entry is named', async () => {
  const tamper = `import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as store: store.execute("UPDATE trail SET os_user = 'other' WHERE number = 3")`;
  await run('python3', ['-c', tamper, join(window.folder, 'home/sage.sqlite')]);
  await window.click('.trail button', 'Verify');
  await window.find('.trail [role="alert"]', 'Trail entry 3 was changed');
});
