import type { NarrativesOf } from '../api';
import { Job } from './action.svelte';
import { app } from './app.svelte';
import * as backend from './backend';

/** The export of the review pack or of narratives, which goes on while the reviewer looks at other views. */
class Pack extends Job {
  export = () => this.#write(backend.reviewPack);

  narratives(of: NarrativesOf) {
    [app.view, app.profile] = ['review', undefined];
    return this.#write((onProgress) => backend.narratives(of, onProgress));
  }

  #write = (start: (onProgress: backend.OnProgress) => backend.Task<string[]>) =>
    this.run(async () => {
      try {
        app.saved = await this.follow(start);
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
