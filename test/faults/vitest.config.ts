import { defineConfig } from 'vitest/config';
import { HOOK_TIMEOUT_SECONDS } from '../../src/core/limits.ts';

export default defineConfig({
  test: {
    include: ['test/faults/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // A trial fires several hooks, and all of them together must beat the time that an agent gives to one.
    testTimeout: HOOK_TIMEOUT_SECONDS * 1000,
    hookTimeout: 60_000,
  },
});
