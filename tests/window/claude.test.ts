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
const MODEL = {
  id: 'mock-model',
  display_name: 'Mock Model',
  lifecycle: 'active',
  capabilities: { structured_outputs: { supported: true }, effort: { supported: true } },
};
const REPLY = {
  restated: 'How many subjects are there?',
  self_contained: true,
  action: 'answer',
  message: '',
  choices: [],
  terms: [],
  population: 'Every subject',
  assumptions: [],
  sql: 'SELECT count(*) AS subjects FROM ADSL',
  reading: null,
  confidence: 95,
};

const window = new Window();
const received: string[] = [];
const api = createServer(async (request, response) => {
  received.push(await text(request));
  const message = { stop_reason: 'end_turn', content: [{ type: 'text', text: JSON.stringify(REPLY) }], usage: {} };
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(request.method === 'GET' ? { data: [MODEL], has_more: false } : message));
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
  api.close();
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
  await window.type('[name="model"]', MODEL.id);
  await window.type('[name="base_url"]', address(), Key.ENTER);
  await window.find(`${CLAUDE} button:enabled`, 'Test');
  await window.click(`${CLAUDE} button`, 'Test');
  await window.find(`${CLAUDE} .key`, 'Mock Model is available');
  await window.click(`${CLAUDE} button`, 'Always Claude');
  await window.find(`${CLAUDE} .reader`, 'every question');
});

test('the methodology shows what was sent', async () => {
  await window.go('Ask');
  await window.ask('How many subjects are there?');
  await window.click(`${LAST} button`, 'Methodology');
  await window.find('.sent', 'mock-model at 127.0.0.1');
  await window.click('.sent summary', 'Message 1');
  const sent: string = JSON.parse(received.find(Boolean) ?? '').messages[0].content;
  await window.find('.sent details[open] pre', sent.replace(/\s+/g, ' ').trim());
});
