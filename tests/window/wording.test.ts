// How the window shows what it made of a question's words.
import { Key } from 'selenium-webdriver';
import { afterAll, afterEach, beforeAll, test } from 'vitest';
import { LAST, Window } from './window';

const window = new Window();
const QUESTION = '[aria-label="Question"]';

beforeAll(() => window.open());
afterEach(({ task }) => window.photograph(`wording ${task.name}`));
afterAll(() => window.close());

test('what is understood so far shows while typing', async () => {
  await window.click('.welcome button', 'Explore the demo study');
  await window.click('button', 'Ask a question');
  await window.type(QUESTION, 'As the committee meets tomorrow, how many women had severe nausea by arm');
  await window.find('.so-far', /^So far: .*female.*Nausea.*by arm/i);
});

test('phrases are tied to their chips, and a lead-in is struck through', async () => {
  await window.turn(() => window.press(Key.ENTER));
  await window.find(`${LAST} h2 s`, 'As the committee meets');
  await window.click(`${LAST} h2 u`, 'severe');
  await window.find(`${LAST} .chip[data-lit]`, /severe/i);
});

test('a correction can still be remembered after a restart', async () => {
  await window.newConversation();
  await window.ask('How many subjects were tired?');
  await window.ask('No, I meant fatigue or dizziness');
  await window.restart();
  await window.click('.conversations .title', 'How many subjects were tired?');
  await window.find(LAST, '“tired” means: fatigue or dizziness');
  await window.turn(() => window.click(`${LAST} button`, 'Remember that'));
  await window.find(LAST, 'Saved for this study');
});
