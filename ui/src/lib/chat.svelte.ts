import type { Drill, Problem, Request, Response, ReviewMark, ReviewStatus, Step, StoredResponse } from '../api';
import * as backend from './backend';
import { matches } from './format';

export type Turn = Pick<StoredResponse, 'request' | 'response'>;

export const isWithheld = ({ error }: Response) => error?.code === 'blocked_phi' || error?.code === 'too_long';

/** One open conversation. */
export class Chat {
  id = $state<string | null>(null);
  turns = $state.raw<Turn[]>([]);
  running = $state.raw<{ label: string; cancel: () => void }>();
  step = $state<Step>();
  /** The labels of the requests that were made meanwhile, and are sent next. */
  waiting = $state.raw<string[]>([]);
  /** Why the last request got no response at all. */
  problem = $state.raw<Problem>();
  draft = $state('');
  sqlDraft = $state('');
  /** The turn that the view is to go to, if not the last. */
  wanted = $state<number>();
  /** The chip that the pointer or the focus is on, or on whose words. */
  pointed = $state.raw<{ response: string; chip: number }>();
  /** Each answer’s review marks by its id, oldest first. */
  marks = $state<Record<string, ReviewMark[]>>({});

  readonly #onSaved: () => void;
  readonly #beforeAsking: () => Promise<void>;
  /** Holds the profiles that are read before the first question, which would otherwise give this one its title. */
  #beforehand: string | null = null;
  #last: Promise<void> = Promise.resolve();

  constructor(id: string | null, turns: StoredResponse[], onSaved: () => void, beforeAsking: () => Promise<void>) {
    this.id = id;
    this.#beforeAsking = beforeAsking;
    // Profiles are read beside a conversation, so they are its turns only where nothing else was asked.
    const shown = turns.filter(({ request }) => !('drill' in request));
    const asked = shown.filter(({ request }) => !('profile' in request));
    this.turns = asked.length > 0 ? asked : shown;
    this.marks = Object.fromEntries(turns.map(({ response, reviews }) => [response.response_id, reviews]));
    this.#onSaved = onSaved;
  }

  /** `label` stands for the request until its response arrives. */
  async send(request: Request, label = 'ask' in request ? request.ask : '') {
    if ('ask' in request || 'amend' in request) await this.#beforeAsking();
    // A second click on the same thing is not a second request.
    if ([this.running?.label, ...this.waiting].includes(label)) return;
    this.waiting = [...this.waiting, label];
    this.#last = this.#last.then(() => this.#send(request, label));
    await this.#last;
  }

  async #send(request: Request, label: string) {
    this.waiting = this.waiting.slice(1);
    this.problem = this.step = undefined;
    const task = backend.respond(this.id, request, (step) => (this.step = step));
    this.running = { label, cancel: task.cancel };
    try {
      const { conversation_id, response } = await task.result;
      this.id = conversation_id;
      this.wanted = undefined;
      this.turns = [...this.turns, { request, response }];
      // Text that was refused is not stored, so this is the only chance to mend it.
      if ('ask' in request && isWithheld(response)) this.draft ||= request.ask;
      this.#onSaved();
    } catch (error) {
      this.problem = backend.asProblem(error);
      if ('ask' in request) this.draft ||= request.ask;
    } finally {
      this.running = undefined;
    }
  }

  /** Lights a chip and its words together, while the pointer or the focus is on either. */
  tie({ response_id: response }: Response, chip: number) {
    const [on, off] = [() => (this.pointed = { response, chip }), () => (this.pointed = undefined)];
    const isLit = this.pointed?.response === response && this.pointed.chip === chip;
    return { 'data-lit': isLit || undefined, onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off };
  }

  /** Goes to the last turn that holds these words. */
  seek(words: string) {
    const place = this.turns.findLastIndex(({ response }) => matches(`${response.query} ${response.answer}`, words));
    if (place >= 0) this.wanted = place;
  }

  async mark(responseId: string, status: ReviewStatus, note: string) {
    const mark = await backend.mark(responseId, status, note);
    this.marks[responseId] = [...(this.marks[responseId] ?? []), mark];
  }

  async profile(subject: string, dataCut?: string): Promise<Response> {
    const exchange = await backend.respond(this.id ?? this.#beforehand, { profile: subject }, () => {}, dataCut).result;
    this.marks[exchange.response.response_id] = exchange.reviews;
    this.#beforehand = exchange.conversation_id;
    this.#onSaved();
    return exchange.response;
  }

  /** A look behind a number, which is shown beside the conversation and not in it. */
  async drill(drill: Drill): Promise<Response> {
    const { response } = await backend.respond(this.id, { drill }, () => {}).result;
    return response;
  }
}
