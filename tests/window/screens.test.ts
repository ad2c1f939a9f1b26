// Every screen, on the demo study, at the smallest size and in both themes.
import { Key } from 'selenium-webdriver';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LAST, Window } from './window';

const window = new Window();

beforeAll(() => window.open());
afterAll(() => window.close());

async function closeDialog() {
  await window.click('dialog [aria-label="Close"]');
  await expect.poll(() => window.count('dialog')).toBe(0);
}

test('the start and the study report', async () => {
  await window.inspect('welcome');
  await window.click('.welcome button', 'Open your study');
  await window.inspect('import');
  await closeDialog();
  await window.go('Study');
  await window.inspect('study');
});

test('an answer with every part open', async () => {
  await window.go('Ask');
  await window.type('[aria-label="Question"]', 'How many subjects had heada');
  await window.find('[role="option"]', /headache/i);
  await window.inspect('completions');
  await window.turn(() => window.press(Key.TAB, 'by arm', Key.ENTER));
  await window.find(`${LAST} .shapes rect`);
  await window.click(`${LAST} button`, 'Methodology');
  await window.inspect('methodology');
  await window.click(`${LAST} .badge`);
  await window.click(`${LAST} .chip.add`);
  await window.inspect('confidence');
  await window.press(Key.ESCAPE);
  await window.click(`${LAST} td button`);
  await window.find('dialog td button');
  await window.inspect('drill-down');
  await closeDialog();
  await window.click(`${LAST} button`, 'Expand table');
  await window.inspect('expanded table');
  await closeDialog();
});

test('a term that a chip does not list is asked as a follow-up', async () => {
  await window.click(`${LAST} button.chip.condition`, /headache/i);
  await window.turn(() => window.press('myocarditis', Key.ENTER));
  await window.find(`${LAST} .sentence`, /myocarditis/i);
  await window.find(`${LAST} .chip`, 'By arm');
});

test('each kind of chart', async () => {
  for (const [question, chart] of [
    ['What is the mean age?', 'Distribution'],
    ['What is the mean age by arm?', 'quartiles'],
    ['How did mean ALT change over time, by arm?', 'Mean'],
  ]) {
    await window.newConversation();
    await window.ask(question);
    await window.find(`${LAST} h3`, chart);
    await window.find(`${LAST} .shapes :is(rect, polygon)`);
    await window.inspect(`chart ${chart}`);
  }
});

test('a clarification and a refusal', async () => {
  await window.newConversation();
  await window.ask('How many bad adverse events were there?');
  await window.find('.choice');
  await window.inspect('clarification');
  await window.click('.composer button', 'SQL');
  await window.type('textarea', 'drop table adsl');
  await window.turn(() => window.press(Key.CONTROL, Key.ENTER, Key.NULL));
  expect(await window.count('dialog')).toBe(0);
  await window.find(`${LAST} h3`, 'was not run');
  await window.inspect('refusal');
});

test('a slow question names its step and can be stopped', async () => {
  await window.click('.composer button', 'SQL');
  await window.type('textarea', 'select sum(a.aval * b.aval * c.aval) from adlb a, adlb b, adlb c');
  await window.click('dialog button', 'Run');
  await window.find('.busy', 'Running the query');
  await window.turn(() => window.click('[aria-label="Stop"]'));
  await window.find(`${LAST} h3`, 'Stopped');
});

test('a table of 10,000 rows draws only those in view, and sorts them all', async () => {
  await window.newConversation();
  await window.click('.composer button', 'SQL');
  await window.type('textarea', 'select row_number() over () as place from adsl a, adsl b order by 1');
  await window.turn(() => window.click('dialog button', 'Run'));
  await window.find(`${LAST} [role="note"]`, '10,000');
  expect(await window.count(`${LAST} td`)).toBeLessThan(50);

  await window.driver.executeScript(`document.querySelector('${LAST} .scroller').scrollTop = 1e9`);
  await expect.poll(async () => (await window.texts(`${LAST} td`)).at(-1)).toBe('10000');
  await window.click(`${LAST} th button`);
  await expect.poll(async () => (await window.texts(`${LAST} td`))[0]).toBe('10000');
});

test('the data browser and the settings', async () => {
  await window.go('Data');
  await window.find('.value');
  await window.inspect('variables');
  await window.click('[aria-label="Show"] button', 'Rows');
  await window.find('td');
  await window.inspect('rows');
  await window.go('Settings');
  await window.inspect('settings');
  await window.click('button', 'Add a term group');
  await window.find('dialog [type="checkbox"]');
  await window.inspect('term group');
  await closeDialog();
});

test('the trail', async () => {
  await window.go('Audit trail');
  await window.click('.trail button', 'Verify');
  await window.find('.verdict', 'Intact');
  await window.click('.trail .line', 'Import');
  await window.inspect('trail');
});

test('the page can run no inline script and has no file or window powers', async () => {
  const ran = await window.driver.executeScript(`
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return 'ran' in window`);
  expect(ran).toBe(false);
  const refusal = await window.driver.executeScript(
    'return __TAURI_INTERNALS__.invoke("plugin:window|title").then(() => "allowed", String)',
  );
  expect(refusal).toMatch(/not allowed/);
});
