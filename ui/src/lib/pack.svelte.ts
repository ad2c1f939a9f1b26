import type { ImportProgress } from '../api';
import { Action } from './action.svelte';
import { app } from './app.svelte';
import * as backend from './backend';

/** The export of the review pack, which goes on while the reviewer looks at other views. */
class Pack extends Action {
  /** Nothing while the folder is being chosen. */
  progress = $state.raw<ImportProgress>();
  cancel = () => {};

  export = () =>
    this.run(async () => {
      this.progress = undefined;
      const task = backend.reviewPack((progress) => (this.progress = progress));
      this.cancel = task.cancel;
      try {
        app.saved = await task.result;
      } catch (error) {
        if (app.view !== 'review' && backend.asProblem(error).code !== 'cancelled')
          app.problem = backend.asProblem(error);
        throw error;
      } finally {
        app.conversationsRevision += 1;
      }
    });
}

export const pack = new Pack();
