import type { ImportProgress, Problem } from '../api';
import { type OnProgress, type Task, asProblem } from './backend';

/** Work that a button starts, with its failure shown beside the button. */
export class Action {
  busy = $state(false);
  problem = $state.raw<Problem>();

  async run(work: () => Promise<unknown>) {
    [this.busy, this.problem] = [true, undefined];
    try {
      await work();
    } catch (error) {
      this.problem = asProblem(error);
    } finally {
      this.busy = false;
    }
  }
}

/** An action that says how far it has come, and can be stopped. */
export class Job extends Action {
  /** Nothing until the work has begun, as while a file is being chosen. */
  progress = $state.raw<ImportProgress>();
  cancel = () => {};

  async follow<T>(start: (onProgress: OnProgress) => Task<T>): Promise<T> {
    const task = start((progress) => (this.progress = progress));
    this.cancel = task.cancel;
    return task.result.finally(() => (this.progress = undefined));
  }
}
