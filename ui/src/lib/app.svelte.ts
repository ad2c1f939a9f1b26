import type { Problem, Settings, StudySummary } from '../api';
import * as backend from './backend';
import { Chat } from './chat.svelte';

export type View = 'ask' | 'review' | 'study' | 'data' | 'trail' | 'settings';

export const readerInForce = ({ reader, is_claude_on }: Settings) =>
  reader === 'auto' && !is_claude_on ? 'built-in' : reader;

/** What the whole window shares. */
class App {
  study = $state.raw<StudySummary>();
  studies = $state.raw<string[]>([]);
  settings = $state.raw<Settings>();
  chat = $state.raw<Chat>();
  view = $state<View>('ask');
  /** The study being switched to. Nothing may be asked meanwhile, since it could go to either study. */
  opening = $state<string>();
  /** The dataset that the data browser shows. */
  dataset = $state<string>();
  /** The paths that the import dialog starts with, while it is open. */
  importing = $state.raw<string[]>();
  /** The subject whose profile is open, and those to step through from there. */
  profile = $state.raw<{ subject: string; among: string[] }>();
  /** Set while the reviewer is shown what Claude would be sent. Calling it closes that. */
  sharing = $state.raw<() => void>();
  /** Rises whenever the list of conversations may have changed. */
  conversationsRevision = $state(0);
  problem = $state.raw<Problem>();
  /** The files that the last export wrote. */
  saved = $state.raw<string[]>([]);

  /** Runs an action that has no place of its own to report a failure. */
  async attempt(action: () => Promise<unknown>) {
    this.problem = undefined;
    this.saved = [];
    try {
      await action();
    } catch (error) {
      this.problem = backend.asProblem(error);
    }
  }

  start = () =>
    this.attempt(async () => {
      [this.settings, this.studies] = await Promise.all([backend.settings(), backend.studies()]);
      const study = await backend.openStudy(null);
      const [latest] = await backend.conversations(study.name, '');
      await this.show(study, 'ask', latest?.id);
    });

  async openStudy(name: string, cut?: string) {
    this.opening = name;
    await this.attempt(async () => this.show(await backend.openStudy(name, cut), cut ? 'study' : 'ask'));
    this.opening = undefined;
  }

  async show(study: StudySummary, view: View, conversation?: string) {
    const [studies, chat] = await Promise.all([backend.studies(), this.#chatFor(conversation)]);
    Object.assign(this, { study, studies, chat, view, dataset: undefined, profile: undefined });
  }

  openConversation = (id?: string, words = '') =>
    this.attempt(async () => {
      if (!id || id !== this.chat?.id) this.chat = await this.#chatFor(id);
      if (words) this.chat?.seek(words);
      this.view = 'ask';
    });

  async askAfresh(question: string) {
    await this.openConversation();
    await this.chat?.send({ ask: question });
  }

  showProfile(subject: string, among: string[] = []) {
    this.profile = { subject, among };
  }

  browse(dataset: string) {
    this.dataset = dataset;
    this.view = 'data';
  }

  async saveSettings(change: Partial<Settings>) {
    // Read afresh, since sage-cli shares the settings.
    await backend.saveSettings({ ...(await backend.settings()), ...change });
    await this.reloadSettings();
  }

  async reloadSettings() {
    this.settings = await backend.settings();
  }

  async showSharing() {
    await new Promise<void>((close) => (this.sharing = close));
    this.sharing = undefined;
  }

  /** Until this has an answer, the engine tells Claude nothing of the study. */
  readonly #confirmSharing = async () => {
    if (!this.settings || readerInForce(this.settings) === 'built-in') return;
    const sharing = await backend.sharing().catch(() => undefined);
    if (sharing?.is_allowed === null) await this.showSharing();
  };

  async #chatFor(id?: string) {
    const turns = id ? await backend.turns(id) : [];
    return new Chat(id ?? null, turns, () => (this.conversationsRevision += 1), this.#confirmSharing);
  }
}

export const app = new App();
