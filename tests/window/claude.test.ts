// Settings for Claude, against a mock of the API on loopback. The window has no keychain here.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { LAST, Window } from './window';

const KEY = 'sk-ant-key-for-the-mock';
const CLAUDE = '[aria-label="Claude"]';
const REPLY = {
  restated: 'How many subjects are there?',
  self_contained: true,
  action: 'answer',
  message: '',
  choices: [],
  terms: [],
  population: 'Every subject',
  assumptions: [],
  sql: "SELECT count(*) AS subjects FROM ADSL WHERE ITTFL = 'Y'",
  reading: 'count(subjects)',
  confidence: 95,
};

let hangs = false;
const window = new Window();
const received: string[] = [];
const api = createServer(async (request, response) => {
  received.push(await text(request));
  if (hangs) return;
  if (request.method === 'GET') return void response.writeHead(404).end();
  const message = { stop_reason: 'end_turn', content: [{ type: 'text', text: JSON.stringify(REPLY) }], usage: {} };
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(message));
});
const address = () => `http://127.0.0.1:${(api.address() as AddressInfo).port}`;

beforeAll(async () => {
  await once(api.listen(0, '127.0.0.1'), 'listening');
  // The variable wins over the setting, so that no failure of the form can send a call elsewhere.
  await window.open({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: address(), NO_PROXY: '127.0.0.1' });
});
afterEach(async ({ task }) => {
  await window.photograph(`claude ${task.name}`);
  expect(await window.accessibilityFaults()).toEqual([]);
  expect(await window.driver.getPageSource()).not.toContain(KEY);
});
afterAll(async () => {
  await window.close();
  api.closeAllConnections();
  api.close();
});

test('a key in the environment sends nothing by itself', async () => {
  await window.ask('How many subjects died?');
  expect(received).toEqual([]);
});

test('a key that cannot be kept is refused by its cause, and leaves the page', async () => {
  await window.go('Settings');
  await window.find(`${CLAUDE} .key`, 'ANTHROPIC_API_KEY');
  await window.type('[aria-label="API key"]', KEY, Key.ENTER);
  await window.find(`${CLAUDE} [role="alert"]`, 'no keychain');
  expect(await (await window.find('[aria-label="API key"]')).getAttribute('value')).toBe('');
});

test('the model and address are checked, saved and tested', async () => {
  await window.type('[name="base_url"]', 'nowhere', Key.ENTER);
  await window.find(`${CLAUDE} [role="alert"]`, 'API address must be');
  await window.type('[name="model"]', 'mock-model');
  await window.type('[name="base_url"]', address(), Key.ENTER);
  await window.find(`${CLAUDE} button:enabled`, 'Test');
  await window.click(`${CLAUDE} button`, 'Test');
  await window.find(`${CLAUDE} .key`, 'mock-model is available');
  await window.click(`${CLAUDE} button`, 'Both readers');
  await window.find(`${CLAUDE} .reader`, 'every question');
});

test('the first question shows what will be sent, and sends nothing yet', async () => {
  received.length = 0;
  await window.go('Ask');
  await window.type('[aria-label="Question"]', 'How many subjects are there?', Key.ENTER);
  await window.click('dialog summary', 'word for word');
  await window.find('dialog pre', 'This is the subject table');
  expect(received).toEqual([]);
});

test('two readers agree, and the methodology shows what was sent', async () => {
  await window.click('dialog button', 'Let Claude check answers');
  await window.find(LAST, 'Two readers agreed');
  await window.click(`${LAST} button`, 'Methodology');
  await window.find('.sent', 'mock-model at 127.0.0.1');
  await window.click('.sent summary', 'Message 1');
  const sent: string = JSON.parse(received.find(Boolean) ?? '').messages[0].content;
  await window.find('.sent details[open] pre', sent.replace(/\s+/g, ' ').trim());
});

test('readers that differ are put to the reviewer', async () => {
  await window.ask('How many subjects had headache?');
  await window.find(`${LAST} .clarification`, 'two readers understood this differently');
});

test('the wait for Claude is shown and can be stopped', async () => {
  hangs = true;
  await window.type('[aria-label="Question"]', 'How many subjects had nausea?', Key.ENTER);
  await window.find('.turn', 'Claude is reading');
  await window.click('.turn button', 'Stop');
  await window.find(LAST, 'Stopped');
});
