import { defineConfig } from 'vitest/config';

/** `npm run test:long` runs test/long/, and `npm test` all the rest. */
export default defineConfig(({ mode }) => ({
  test: {
    include:
      mode === 'long'
        ? ['test/long/*.test.ts']
        : ['packages/*/src/**/*.test.ts', 'scripts/*.test.ts', 'test/*.test.ts'],
    env: { ORT_DISABLE_TELEMETRY: '1' },
    maxWorkers: 2,
    testTimeout: mode === 'long' ? 3_600_000 : 120_000,
    hookTimeout: 300_000,
  },
}));
