// The manual's jobs on the demo study. `make pictures` copies their photographs into docs/pictures.
import { afterAll, beforeAll, test } from 'vitest';
import { LAST, Window } from './window';

const window = new Window();

beforeAll(async () => {
  await window.open();
  await window.driver.manage().window().setRect({ width: 1200, height: 900 });
  await window.driver.executeScript('document.documentElement.dataset.theme = "light"');
});
afterAll(() => window.close());

async function ask(question: string) {
  await window.newConversation();
  await window.ask(question);
}

test('a first answer', async () => {
  await ask('How many subjects had nausea or vomiting, by arm?');
  await window.find(`${LAST} .shapes`, 'Placebo');
  await window.photograph('job first-answer');
});

test('a signal worked up', async () => {
  await ask('Work up hypoglycaemia');
  await window.find(`${LAST} .exhibit`, 'Risk difference');
  await window.photograph('job safety-review');
});

test('an effect in subgroups', async () => {
  await ask('Forest plot of the hazard ratio for time to HbA1c below 7% by sex and region');
  await window.find(`${LAST} .shapes`, 'Hazard ratio');
  await window.photograph('subgroups');
});

test('a mixed model', async () => {
  await ask('MMRM of change in HbA1c at week 24');
  await window.find(`${LAST} .shapes`, 'Week 24');
  await window.photograph('job efficacy');
});

test('an answer for an auditor', async () => {
  await ask('How many subjects had a serious adverse event?');
  await window.click(`${LAST} .badge`);
  await window.find('.confidence', '4 of 4 checks passed');
  await window.photograph('job auditor');
});

test('what a new cut changed', async () => {
  await window.go('Changes');
  await window.click('.monitor button', 'next cut');
  await window.find('[aria-label="Deaths"]', 'Date of Death');
  await window.photograph('job monitoring');
});
