// One reviewer's sitting, in order: each test starts where the last one left the window.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { MARKUP, writeStudy } from './study';
import { LAST, Window } from './window';

const window = new Window();
const figure = async () => (await window.texts(`${LAST} .result dd`))[0];
const PATH_FIELD = 'dialog input[placeholder]';

beforeAll(() => window.open());
afterEach(({ task }) => window.photograph(`review ${task.name}`));
afterAll(() => window.close());

test('the first launch offers the demo and your own study', async () => {
  await window.find('.switcher', 'Synthetic');
  await window.find('.brand .version', /^\d+\.\d+\.\d+/);
  await window.find('.welcome button', 'Explore the demo study');
  await window.click('.welcome button', 'Open your study');
  await window.find('dialog', 'Choose a folder');
});

test('a failed import names the file', async () => {
  const broken = join(window.folder, 'broken');
  mkdirSync(broken);
  writeFileSync(join(broken, 'adsl.xpt'), 'not a transport file');
  await window.type(PATH_FIELD, broken, Key.ENTER);
  await window.find('dialog [role="alert"]', 'adsl.xpt');
});

test('an import ends in a report of what was found', async () => {
  await window.type(PATH_FIELD, writeStudy(window.folder), Key.ENTER);
  await window.find('.report h1', 'tiny');
  expect(await window.texts('.report tbody tr')).toEqual(
    expect.arrayContaining(['ADSL Subject-Level Analysis 7 10', 'ADAE Adverse Events Analysis 8 8']),
  );
  await window.find('.report li', /^Safety.* 9$/);
  await window.find('.switcher', 'tiny');
});

test('an answer shows its number, its confidence and its methodology', async () => {
  await window.go('Ask');
  await window.ask('How many subjects had headache?');
  expect(await figure()).toBe('4 (44.4%)');
  await window.find(`${LAST} .sentence`, /4 .*9.*44\.4%/);

  await window.click(`${LAST} .badge`, 'High confidence');
  expect(await window.count('.confidence tbody tr')).toBe(6 + 4);

  expect(await window.count('.methodology')).toBe(0);
  await window.click(`${LAST} button`, 'Methodology');
  await window.find('.methodology dl', /ADAE.*Safety/i);
  await window.find('.methodology pre', /SELECT.*'HEADACHE'/);
});

test('a follow-up narrows the last answer', async () => {
  await window.ask('How many of those were serious?');
  expect(await figure()).toBe('1 (11.1%)');
});

test('a clarification is answered by a click or by its number', async () => {
  await window.newConversation();
  await window.ask('How many bad adverse events were there?');
  await window.turn(() => window.click('.choice', /^(?!.*(serious|moderate)).*severe/i));
  expect(await figure()).toBe('3');

  await window.newConversation();
  await window.ask('How many bad adverse events were there?');
  const serious = (await window.texts('.choice')).find((text) => /^(?!.*severe).*serious/i.test(text));
  await window.turn(() => window.press(String(serious).charAt(0), Key.ENTER));
  expect(await figure()).toBe('1');
});

test('a chip changes the question with no retyping', async () => {
  await window.newConversation();
  await window.ask('How many subjects had headache, by arm?');
  expect(await window.texts(`${LAST} th`)).toEqual(expect.arrayContaining(['Placebo N = 4', 'Testamab N = 5']));
  expect((await window.texts(`${LAST} tr:first-child td`)).slice(1)).toEqual(['1 (25.0%)', '3 (60.0%)', '4 (44.4%)']);

  await window.click(`${LAST} .chip.population`);
  await window.turn(() => window.click('[role="menuitem"]', /intent/i));
  expect((await window.texts(`${LAST} tr:first-child td`)).slice(1)).toEqual(['1 (25.0%)', '3 (50.0%)', '4 (40.0%)']);
});

test('a count opens its subjects, and a subject the source rows', async () => {
  await window.click(`${LAST} td button`, /^3$/);
  await expect.poll(() => window.texts('dialog td button')).toEqual(['T-05', 'T-06', 'T-07']);

  await window.click('dialog td button', 'T-05');
  await window.find('dialog td', 'HEADACHE AGAIN');
  expect(await window.texts('[aria-label="Source rows"] th')).toEqual(['Variable', 'Record 1', 'Record 2']);

  await window.click('[aria-label="Next subject"]');
  await window.find('dialog h2', 'T-06');
  await window.find('[aria-label="Source rows"] td', 'MODERATE');
  await window.click('dialog .source');
  await window.click('[role="menuitem"]', 'ADAE');
  await expect.poll(() => window.texts('[aria-label="Rows of ADAE"] td:first-child')).toEqual(['HEADACHE', 'NAUSEA']);

  await window.press(Key.ESCAPE);
  await expect.poll(() => window.count('dialog')).toBe(0);
});

test('an arm’s N opens its subjects, and a count of events the events', async () => {
  for (const [selector, text, subjects] of [
    ['th button', 'N = 4', ['T-01', 'T-02', 'T-03', 'T-04']],
    ['tr:nth-child(2) td button', /^4$/, ['T-05', 'T-05', 'T-06', 'T-07']],
  ] as const) {
    await window.click(`${LAST} ${selector}`, text);
    await expect.poll(() => window.texts('dialog td button')).toEqual(subjects);
    await window.click('dialog [aria-label="Close"]');
  }
});

test('a table is one Tab stop, and the arrow keys move between its counts', async () => {
  expect(await window.texts(`${LAST} td button[tabindex="0"]`)).toEqual(['1']);
  await window.driver.executeScript('arguments[0].focus()', await window.find(`${LAST} td button[tabindex="0"]`));
  await window.press(Key.ARROW_RIGHT);
  expect(await window.texts('td button:focus')).toEqual(['3']);
  await window.press(Key.ARROW_DOWN);
  expect(await window.texts('td button:focus')).toEqual(['4']);
});

test('a question about grade is offered again by severity', async () => {
  await window.ask('How many subjects had grade 3 headache?');
  await window.turn(() => window.click(`${LAST} li button`, 'worst severity'));
  const subjects = (await window.texts(`${LAST} tbody tr`)).map((row) => row.split(' ').slice(0, 2).join(' '));
  expect(subjects).toEqual(['MILD 2', 'MODERATE 1', 'SEVERE 1']);
});

test('an earlier question is reached from the list of questions', async () => {
  await window.click('button.outline');
  await window.click('[role="menuitem"]', 'had headache, by arm');
  await window.find('article:focus h2', 'had headache, by arm');

  await expect
    .poll(() => window.driver.executeScript('return document.querySelector(".thread").scrollTop'))
    .toBeLessThan(20);
  await window.go('Study');
  await window.go('Ask');
  await window.find('article:focus h2', 'had headache, by arm');
});

test('a wrong answer is corrected', async () => {
  await window.newConversation();
  await window.ask('How many subjects had rash?');
  await window.click(`${LAST} button`, 'This is wrong');
  await window.turn(() => window.type(`${LAST} form input`, 'nausea', Key.ENTER));
  expect(await figure()).toBe('2 (22.2%)');
});

test('the SQL can be edited and run, and markup stays text', async () => {
  await window.click(`${LAST} button`, 'Methodology');
  await window.click(`${LAST} button`, 'Edit and run');
  await window.type('textarea', "select aeterm from adae where aedecod = 'RASH'");
  await window.turn(() => window.click(`${LAST} button`, /^Run$/));
  expect(await window.texts(`${LAST} td`)).toEqual([MARKUP]);

  await window.ask(MARKUP);
  expect(await window.texts(`${LAST} h2`)).toEqual([MARKUP]);
  expect(await window.count('main img, main b')).toBe(0);
});

test('a question with personal details is not saved, and goes back to the box to be mended', async () => {
  const question = 'Did the subject born on 03/04/1941 have rash?';
  await window.ask(question);
  expect((await window.texts('article, aside')).join()).not.toContain('1941');
  expect(await window.driver.executeScript('return document.getElementById("question").value')).toBe(question);
});

test('the data browser leads from a value to its rows', async () => {
  await window.go('Data');
  await window.click('[aria-label="Datasets"] button', 'ADAE');
  await window.click('[aria-label="Variables"] button', 'Severity/Intensity');
  await expect.poll(() => window.texts('.value')).toEqual(['MILD 4 50.0%', 'SEVERE 3 37.5%', 'MODERATE 1 12.5%']);

  await window.click('.value', 'SEVERE');
  await expect.poll(() => window.texts('tbody td:first-child')).toEqual(['T-02', 'T-05', 'T-06']);
  await window.type('[aria-label="Find in any column"]', 'again');
  await expect.poll(() => window.texts('tbody td:first-child')).toEqual(['T-05']);

  await window.click('button', 'Show a column');
  await window.click('[role="menuitem"]', 'AETERM');
  await window.find('tbody td:nth-child(2)', 'HEADACHE AGAIN');
});

test('settings change the next answer', async () => {
  await window.go('Settings');
  await window.click('button', 'Dark');
  await window.click('button', 'Add a term group');
  await window.type('dialog .entry input', 'watch list');
  await window.click('dialog label', 'NAUSEA');
  await window.type('[aria-label="Find a term of this study"]', 's');
  await window.click('dialog button', 'Tick all 2');
  await window.click('dialog button', 'Save');
  await window.find('li', 'watch list means NAUSEA, RASH');
  await window.click('button', 'Classic');
  await window.click('button', /^Save$/);
  await window.find('[role="status"]', /^Saved$/);

  await window.newConversation();
  await window.ask('How many subjects had watch list events?');
  expect(await figure()).toBe('3 (33.3%)');
  await window.click(`${LAST} .badge`);
  await window.find('.confidence tr', /^Term matching \d+ 40%/);
});

test('conversations are renamed and searched', async () => {
  await window.click('.conversations .current .more');
  await window.click('[role="menuitem"]', 'Rename');
  await window.type('[aria-label="Conversation name"]', 'Events to watch', Key.ENTER);
  await window.find('.conversations .title', 'Events to watch');

  await window.type('[aria-label="Search conversations"]', 'those serious');
  await expect.poll(() => window.texts('.conversations .title')).toEqual(['How many subjects had headache?']);

  await window.type('[aria-label="Search conversations"]', 'grade 3');
  await window.click('.conversations .title', 'by arm');
  await window.find('article:focus h2', 'grade 3');
});

test('a restart keeps the study, the settings and the history', async () => {
  await window.restart();
  await window.find('.switcher', 'tiny');
  await window.find('html[data-theme="dark"]');
  await window.find('.conversations .title', 'Events to watch');
  expect(await window.count('.conversations .title')).toBe(6);

  await window.click('.conversations .title', 'How many subjects had headache?');
  await expect.poll(() => window.texts('article .result div:first-child dd')).toEqual(['4 (44.4%)', '1 (11.1%)']);
  await window.ask('What about nausea?');
  expect(await figure()).toBe('0 (0.0%)');
});
