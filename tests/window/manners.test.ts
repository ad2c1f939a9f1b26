// The window does what it shows. On the demo study, which is large enough to be slow.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { LAST, Window } from './window';

const window = new Window();

beforeAll(() => window.open());
afterEach(async ({ task }) => {
  await window.photograph(`manners ${task.name}`);
  await window.closeDialogs();
});
afterAll(() => window.close());

async function startSlowQuery() {
  await window.click('.composer button', 'SQL');
  await window.type('textarea', 'select sum(a.aval * b.aval * c.aval) from adlb a, adlb b, adlb c');
  await window.click('dialog button', 'Run');
  await window.find('.busy', 'Running the query');
}

test('a question that starts with a number picks no choice', async () => {
  await window.ask('How many bad adverse events were there?');
  await window.find('.choice');
  await window.ask('10 most common adverse events');
  await window.find(`${LAST} h2`, '10 most common adverse events');
});

test('typing in a short menu filters it, and Enter removes nothing', async () => {
  await window.newConversation();
  await window.ask('How many subjects over 65 had headache?');
  await window.click(`${LAST} button.chip.condition`, '65');
  expect(await window.count('[aria-label="Filter"]')).toBe(0);
  await window.turn(() => window.driver.actions().sendKeys('over 70', Key.ENTER).perform());
  await window.find(`${LAST} .chip.condition`, '70');
});

test('the focus returns to the subject after Back', async () => {
  await window.click(`${LAST} .result button`, /^\d+$/);
  const subject = await (await window.find('dialog tr:nth-child(2) td button')).getText();
  await window.click('dialog td button', subject);
  await window.click('dialog button', 'Back');
  await expect.poll(() => window.texts('dialog td button:focus')).toEqual([subject]);
});

test('a running conversation shows its progress on return, and a correction waits its turn', async () => {
  await startSlowQuery();
  await window.newConversation();
  await window.click('.conversations .title', 'over 65');
  await window.find('.busy', 'Running the query');
  await window.click(`${LAST} button`, 'This is wrong');
  await window.press('nausea', Key.ENTER);
  await window.find('.waiting', 'nausea');
  await window.click('[aria-label="Stop"]');
  await window.find(`${LAST} .sentence`, /nausea/i);
});

test('replaying a file shows its progress and can be stopped', async () => {
  await window.click('[aria-label="Export conversation"]');
  await window.click('[role="menuitem"]', 'JSON');
  const file = join(window.folder, 'slow.json');
  await window.chooseFile(file, 'Export');
  await window.find('.saved', 'slow.json');
  const exported = JSON.parse(readFileSync(file, 'utf8'));
  const sql = 'select sum(a.aval * b.aval * c.aval) from adlb a, adlb b, adlb c';
  Object.assign(exported.turns[0].response.methodology, { plan: null, sql });
  writeFileSync(file, JSON.stringify(exported));

  await window.go('Audit trail');
  await window.click('.trail button', 'Replay an export');
  await window.chooseFile(file, 'Replay an export');
  await window.find('[role="progressbar"]', 'Answer 1 of');
  await window.click('.progress button', 'Stop');
  await window.find('.trail [role="status"]', 'cancelled');
});

test('an n of values opens as many rows', async () => {
  mkdirSync(join(window.folder, 'noisy'));
  const results = [0.1, 0.3 - 0.2, 1.1 - 1, 2].map((value, day) => `S${day % 2},ALT,ALT,${day + 2},${value}`);
  writeFileSync(join(window.folder, 'noisy/adsl.csv'), 'USUBJID,TRT01A,SAFFL\nS0,Drug,Y\nS1,Drug,Y\n');
  writeFileSync(join(window.folder, 'noisy/adlb.csv'), `USUBJID,PARAMCD,PARAM,ADY,AVAL\n${results.join('\n')}\n`);
  await window.click('.switcher');
  await window.click('[role="menuitem"]', 'Open a study');
  await window.type('dialog input[placeholder]', join(window.folder, 'noisy'), Key.ENTER);
  await window.find('.report h1', 'noisy');
  await window.go('Ask');
  await window.ask('Mean ALT over all visits');
  await window.click(`${LAST} .result button`, /^4$/);
  await expect.poll(() => window.texts('dialog td button')).toEqual(['S0', 'S0', 'S1', 'S1']);
});

async function values(variable: string) {
  await window.go('Data');
  await window.click('[aria-label="Datasets"] button', 'ADLB');
  await window.click('[aria-label="Show"] button', 'Variables');
  await window.click('[aria-label="Variables"] button', variable);
  await window.find('.detail .mono', variable);
  await window.find('.value');
}

test('a value is listed once, whatever its binary noise', async () => {
  await values('AVAL');
  await expect.poll(() => window.texts('.value > :first-child')).toEqual(['0.1', '2']);
});

test('a clicked value is the only filter', async () => {
  await values('AVAL');
  await window.click('.value', /^2 /);
  await window.find('.pages', '1 row');
  await values('USUBJID');
  await window.click('.value', 'S0');
  await window.find('.pages', '2 rows');
});

test('a search reaches across columns, and hides the rows of the last one meanwhile', async () => {
  await values('PARAMCD');
  await window.click('.value', 'ALT');
  await window.find('td', 'S0');
  const meanwhile = await window.driver.executeScript(`
    const box = document.querySelector('[aria-label="Find in any column"]');
    box.value = 's1 0.1';
    box.dispatchEvent(new Event('input', { bubbles: true }));
    return Promise.resolve().then(() => ['.busy', 'td'].map((part) => document.querySelectorAll(part).length))`);
  expect(meanwhile).toEqual([1, 0]);
  await expect.poll(() => window.texts('tbody td:first-child')).toEqual(['S1']);
});
