import type { Problem } from '../api';
import { asProblem } from './backend';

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
