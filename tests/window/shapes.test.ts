// A public study whose events table has a row for each subject who had none.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Key } from 'selenium-webdriver';
import { expect, test } from 'vitest';
import { LAST, Window } from './window';

const STUDY = resolve(import.meta.dirname, '../../../shared/studies/rho-simulated');

test('the Study view says what was found, and rows that name no event are not counted', async ({ skip }) => {
  skip(!existsSync(STUDY), 'there is no ../shared beside this checkout');
  const window = new Window();
  await window.open();
  try {
    await window.click('.welcome button', 'Open your study');
    await window.type('dialog input[placeholder]', STUDY, Key.ENTER);
    await window.find('.report .finding', /ADAE has rows that name nothing.* 36/);
    await window.inspect('study findings');

    await window.go('Ask');
    await window.ask('What percent of subjects had an adverse event, by arm?');
    const [sentence] = await window.texts(`${LAST} .sentence`);
    expect(sentence).toContain('Placebo 38 of 45 (84.4%); Treatment A 40 of 45 (88.9%); Treatment B 36 of 45 (80.0%)');
    await window.photograph('events without placeholders');
  } finally {
    await window.close();
  }
});
