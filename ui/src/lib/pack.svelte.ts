import { Job } from './action.svelte';
import { app } from './app.svelte';
import * as backend from './backend';

/** The export of the review pack, which goes on while the reviewer looks at other views. */
class Pack extends Job {
  export = () =>
    this.run(async () => {
      try {
        app.saved = await this.follow(backend.reviewPack);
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
