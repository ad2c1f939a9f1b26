// A MedDRA release and a column's description, in order. The dictionary is invented.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { writeStudy } from './study';
import { LAST, Window } from './window';

const window = new Window();
const MEDDRA = 'section[aria-label="MedDRA"]';
const RELEASE = {
  'pt.asc': '1$Nausea$\n',
  'llt.asc': '2$Snurfle$1$\n',
  'mdhier.asc': '1$7$8$9$Nausea$Sways$Motions$Oddities$Odd$$9$Y$\n',
  'meddra_release.asc': '99.1$English$\n',
};

beforeAll(() => window.open());
afterEach(async () => expect(await window.accessibilityFaults()).toEqual([]));
afterAll(() => window.close());

test('a release is loaded, used and removed', async () => {
  await window.click('.switcher');
  await window.click('[role="menuitem"]', 'Open a study');
  await window.type('dialog input[placeholder]', writeStudy(window.folder), Key.ENTER);
  await window.find('.report h1', 'tiny');

  await window.go('Settings');
  await window.type('[aria-label="MedDRA folder"]', window.folder, Key.ENTER);
  await window.find(`${MEDDRA} [role="alert"]`, 'holds no MedDRA release');
  for (const [name, text] of Object.entries(RELEASE)) writeFileSync(join(window.folder, name), text);
  await window.click(`${MEDDRA} button`, 'Load');
  await window.find(`${MEDDRA} .release`, 'MedDRA 99.1');
  await window.photograph('metadata meddra');

  await window.go('Ask');
  await window.ask('How many subjects had snurfle?');
  await window.find(LAST, '2 subjects');

  await window.go('Settings');
  await window.click('[aria-label="Remove MedDRA"]');
  await window.find(MEDDRA, 'No release is loaded');
});

test('a column is described, asked about and put back', async () => {
  await window.go('Data');
  await window.click('[aria-label="Variables"] button', 'AGE');
  await window.click('.detail button', 'Describe');
  await window.type('dialog input', 'Weight at entry');
  await window.click('dialog option', 'baseline weight');
  await window.photograph('metadata column dialog');
  expect(await window.accessibilityFaults()).toEqual([]);
  await window.click('dialog button', 'Save');
  await window.find('.detail', /Weight at entry.*A reviewer.*Role: baseline weight/);
  await window.photograph('metadata column');

  await window.go('Ask');
  await window.ask('How many subjects have a baseline weight over 70?');
  await window.find(LAST, '2 subjects');

  await window.go('Data');
  await window.click('[aria-label="Variables"] button', 'AGE');
  await window.click('.detail button', 'Edit your description');
  await window.click('dialog button', 'Remove');
  await window.find('.detail', 'The CDISC standard');
});
