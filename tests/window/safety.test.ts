// The safety review: its figures on the demo study, then its numbers on a study small enough to count by eye.
import { mkdirSync, readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Key } from 'selenium-webdriver';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MARKUP, writeStudy } from './study';
import { LAST, Window } from './window';

const window = new Window();
const PROFILE = 'dialog[aria-label^="Profile of"]';

beforeAll(() => window.open());
afterAll(() => window.close());

async function run(title: string | RegExp) {
  await window.newConversation();
  await window.go('Safety review');
  await window.click('.output', title);
  await window.find(`${LAST} .exhibit`);
}

async function bringUp(selector: string) {
  const target = await window.find(selector);
  await window.driver.executeScript('arguments[0].scrollIntoView({ block: "start" })', target);
}

async function close(dialog: string) {
  await window.click(`${dialog} > .inside > [aria-label="Close"]`);
  await expect.poll(() => window.count(dialog)).toBe(0);
}

async function exportPack(name: string) {
  const folder = join(window.folder, name);
  mkdirSync(folder);
  await window.go('Safety review');
  await window.click('button:enabled', 'Export the review pack');
  await window.chooseFile(folder, 'Save the review pack in a folder');
  return folder;
}

test('a long table adds its lines as it is scrolled, under its headings', async () => {
  await window.go('Safety review');
  await window.find('.output', 'Demographics');
  await window.inspect('safety review');
  await run(/^All .* by organ class/);
  await bringUp(`${LAST} .exhibit`);
  await window.inspect('events by class');

  const scroller = `document.querySelector('${LAST} .exhibit .scroller')`;
  const lines = Number(await (await window.find(`${LAST} .exhibit table`)).getAttribute('aria-rowcount')) - 1;
  expect(await window.count(`${LAST} tbody tr`)).toBeLessThan(lines);
  await window.driver.executeScript(`${scroller}.scrollTop = 1e9`);
  await expect.poll(() => window.count(`${LAST} tbody tr`)).toBe(lines);
  await window.driver.executeScript(`${scroller}.scrollTop = 90`);
  await window.find(`${LAST} .under`, /\w/);
  const drift = `return ${scroller}.querySelector('thead').getBoundingClientRect().top - ${scroller}.getBoundingClientRect().top`;
  expect(await window.driver.executeScript(drift)).toBeCloseTo(1, 0);
  await window.photograph('events by class, scrolled');

  await window.click(`${LAST} button`, 'Expand table');
  await window.type('dialog input', 'headache');
  await expect
    .poll(() => window.texts('dialog tbody td:first-child'))
    .toEqual([expect.stringMatching(/nervous/i), expect.stringMatching(/headache/i)]);
  await window.inspect('expanded exhibit');
  await close('dialog');
});

test('each figure is drawn in both themes, and can be read as a table', async () => {
  for (const [title, words] of [
    ['Forest plot', 'Arm vs control'],
    ['Kaplan-Meier', 'Number at risk'],
    ['Lab change', 'Number of subjects'],
    ['Liver plot', 'Temple'],
  ]) {
    await run(title);
    await bringUp(`${LAST} .exhibit:nth-child(1 of .exhibit)`);
    await window.find(`${LAST} .shapes`, words);
    await window.inspect(`figure ${title}`);
  }
  await window.click(`${LAST} .exhibit:nth-child(1 of .exhibit) button`, 'Show as a table');
  await window.find(`${LAST} .banner`, 'Below both limits');
  await window.click(`${LAST} button`, 'Show as a figure');
});

test('a case on the liver plot names itself and opens its profile', async () => {
  const [subject] = await window.texts(`${LAST} td:first-child button`);
  const find =
    'return [...document.querySelectorAll(".shapes text")].find((text) => text.textContent === arguments[0])';
  await bringUp(`${LAST} .shapes`);
  await window.driver
    .actions()
    .move({ origin: await window.driver.executeScript(find, subject) })
    .perform();
  await window.find('[role="tooltip"]', subject);
  await window.photograph('liver tooltip');
  await window.driver.actions().click().perform();
  await window.find(`${PROFILE} h2`, subject);
  await window.find(`${PROFILE} .prose`);
  await window.inspect('profile');
  await bringUp(`${PROFILE} .exhibit:has(.shapes, .waiting)`);
  await window.find(`${PROFILE} .shapes`, 'Study day');
  await window.inspect('timeline');
  await close(PROFILE);
  expect(await window.count('article')).toBe(1);
});

test('a pack that is stopped writes nothing', async () => {
  const folder = await exportPack('stopped');
  await window.find('[role="progressbar"]');
  await window.photograph('pack progress');
  await window.click('.progress button', 'Stop');
  await window.find('.safety [role="status"]', 'no file was written');
  expect(readdirSync(folder)).toEqual([]);
});

test('a study says why it lacks an output, and a cell opens its own subjects', async () => {
  await window.click('.switcher');
  await window.click('[role="menuitem"]', 'Open a study');
  await window.type('dialog input[placeholder]', writeStudy(window.folder), Key.ENTER);
  await window.find('.report h1', 'tiny');
  await window.go('Safety review');
  await window.find('.lacking', /Liver plot.*has no/);

  await run(/^Related/);
  // Related events: T-02 on placebo, and T-05 and T-08 on the drug, the last with a rash.
  await window.find(`${LAST} tbody tr`, /^RASH 0 1 \(20\.0\) 20\.0 \(/);
  await window.click(`${LAST} tbody tr:first-child button`, '2 (40.0)');
  await expect.poll(() => window.texts('dialog td:first-child')).toEqual(['T-05', 'T-08']);
  await window.click('dialog td button', 'T-08');
  await window.click('dialog button', 'Open the profile');
  await window.find(`${PROFILE} .answer`, /T-08.*78/);
  await window.click('[aria-label="Previous profile"]');
  await window.find(`${PROFILE} .answer`, /T-05.*45/);
  expect(await window.count('dialog img')).toBe(0);
  await close(PROFILE);
  await window.find('dialog td', MARKUP);
  await close('dialog');
});

test('the methodology names the methods, and one part’s SQL can be run alone', async () => {
  await window.click(`${LAST} button`, 'Methodology');
  await window.find('.methodology dd', 'Fisher');
  await window.click('.parts details:first-of-type summary');
  await window.find('.parts pre', 'SELECT');
  await window.inspect('parts');
  await window.click('.parts button', 'Edit and run');
  await window.turn(() => window.click('.parts button', /^Run/));
  await window.find(`${LAST} td`, 'Testamab');
});

test('a chip changes the control arm', async () => {
  await window.ask('What is the risk difference of headache, by arm?');
  await window.find(`${LAST} tbody tr`, /vs Placebo.* 35\.0 \(/);
  await window.click(`${LAST} button.chip`, 'Placebo');
  await window.turn(() => window.click('[role="menuitem"]', 'Testamab'));
  await window.find(`${LAST} tbody tr`, /vs Testamab.* -35\.0 \(/);
});

test('an id in the data browser, or typed, opens a profile', async () => {
  await window.go('Data');
  await window.click('[aria-label="Show"] button', 'Rows');
  await window.click('td button', 'T-06');
  await window.find(`${PROFILE} .answer`, /T-06.*56/);
  await close(PROFILE);
  await window.go('Safety review');
  await window.type('[aria-label="Subject id"]', 'T-99', Key.ENTER);
  await window.find(PROFILE, 'no such subject');
  await close(PROFILE);
});

test('the pack is saved in the chosen folder, and its answers are a conversation', async () => {
  const folder = await exportPack('pack');
  await window.find('.saved', 'review-pack-tiny');
  expect(readdirSync(folder).map((name) => extname(name))).toEqual(['.docx', '.pdf', '.xlsx']);
  await window.click('aside button', 'Review pack');
  await window.find(`${LAST} .answer`);
});
