import type { Backup, ListedStudy, Problem, Settings, StudySummary } from '../api';
import * as backend from './backend';
import { Chat } from './chat.svelte';

export type View = 'ask' | 'review' | 'changes' | 'study' | 'data' | 'trail' | 'settings';

export const readerInForce = ({ reader, is_claude_on }: Settings) =>
  reader === 'auto' && !is_claude_on ? 'built-in' : reader;

/** What the whole window shares. */
class App {
  study = $state.raw<StudySummary>();
  listed = $state.raw<ListedStudy[]>([]);
  /** The names of those that are not archived. */
  studies = $derived(this.listed.filter(({ is_archived }) => !is_archived).map(({ name }) => name));
  /** A study that could not be opened because of its newest data cut, whose cuts are shown so that it can be mended. */
  broken = $state<string>();
  settings = $state.raw<Settings>();
  chat = $state.raw<Chat>();
  view = $state<View>('ask');
  /** The study being switched to. Nothing may be asked meanwhile, since it could go to either study. */
  opening = $state<string>();
  /** The dataset that the data browser shows. */
  dataset = $state<string>();
  /** The paths that the import dialog starts with, while it is open. */
  importing = $state.raw<string[]>();
  /** The subject whose profile is open, those to step through from there, and the cut if it is not the one in view. */
  profile = $state.raw<{ subject: string; among: string[]; dataCut?: string }>();
  /** Set while the reviewer is shown what Claude would be sent. Calling it closes that. */
  sharing = $state.raw<() => void>();
  /** Rises whenever the list of conversations may have changed. */
  conversationsRevision = $state(0);
  /** Rises whenever a subject is marked. */
  marksRevision = $state(0);
  problem = $state.raw<Problem>();
  /** The files that the last export wrote. */
  saved = $state.raw<string[]>([]);
  restored = $state.raw<Backup>();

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

  /** Those with a question under way, which are kept when the reviewer looks elsewhere. */
  #running: Chat[] = [];

  start = () =>
    this.attempt(async () => {
      [this.settings, this.listed] = await Promise.all([backend.settings(), backend.studies()]);
      const study = await this.#open(null);
      const [latest] = await backend.conversations(study.name, '');
      await this.show(study, 'ask', latest?.id);
    });

  async openStudy(name: string, cut?: string, view: View = cut ? 'study' : 'ask') {
    this.opening = name;
    await this.attempt(async () => this.show(await this.#open(name, cut), view));
    this.opening = undefined;
  }

  async #open(name: string | null, cut?: string) {
    this.broken = undefined;
    return backend.openStudy(name, cut).catch(async (error: unknown) => {
      if (backend.asProblem(error).code === 'bad_cut') this.broken = name ?? (await backend.studyInUse());
      throw error;
    });
  }

  /** Puts a backup in the home's place, and starts again on it. */
  async restore(file: string) {
    [this.study, this.problem, this.#running] = [undefined, undefined, []];
    const outcome = await backend.restore(file).then(
      (restored) => ({ restored, problem: undefined }),
      (error: unknown) => ({ restored: undefined, problem: backend.asProblem(error) }),
    );
    await this.start();
    [this.restored, this.problem] = [outcome.restored, outcome.problem ?? this.problem];
    this.view = 'settings';
  }

  async show(study: StudySummary, view: View, conversation?: string) {
    const [listed, chat] = await Promise.all([backend.studies(), this.#chatFor(conversation)]);
    Object.assign(this, { study, listed, chat, view, dataset: undefined, profile: undefined, broken: undefined });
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

  showProfile(subject: string, among: string[] = [], dataCut?: string) {
    this.profile = { subject, among, dataCut };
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
    this.#running = [...new Set([...this.#running, this.chat])].filter((chat): chat is Chat => Boolean(chat?.running));
    const running = id && this.#running.find((chat) => chat.id === id);
    return running || this.storedChat(id);
  }

  async storedChat(id?: string) {
    const turns = id ? await backend.turns(id) : [];
    return new Chat(id ?? null, turns, () => (this.conversationsRevision += 1), this.#confirmSharing);
  }
}

export const app = new App();
