import { defineConfig } from 'vitest/config';

// One window at a time, with waits long enough for a debug build on a busy machine.
export default defineConfig({
  test: {
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    reporters: 'verbose',
  },
});
