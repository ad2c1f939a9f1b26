import type { Problem } from '../api';
import { asProblem } from './backend';

/**
 * Runs `fetch` again whenever the state that it reads changes. The last value stays until the next arrives, and a
 * reply that a later request has overtaken is dropped.
 */
export function loaded<T>(fetch: () => Promise<T>) {
  let value = $state.raw<T>();
  let problem = $state.raw<Problem>();
  let busy = $state(true);
  let reloads = $state(0);

  $effect(() => {
    void reloads;
    let current = true;
    const settle = (result: T | undefined, failure?: Problem) => {
      if (current) [value, problem, busy] = [result, failure, false];
    };
    busy = true;
    fetch().then(settle, (error) => settle(undefined, asProblem(error)));
    return () => (current = false);
  });

  return {
    get value() {
      return value;
    },
    get problem() {
      return problem;
    },
    get busy() {
      return busy;
    },
    reload: () => void (reloads += 1),
  };
}
