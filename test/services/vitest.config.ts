import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // `npm test` runs the first of these on SQLite.
    include: ['test/server/*.test.ts', 'test/services/*.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/services/shared-postgres.ts'],
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
