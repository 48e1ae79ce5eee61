import { defineConfig } from 'vitest/config';

/** `npm run test:long` runs test/long/, `npm run test:package` test/package/, and `npm test` all the rest. */
const SLOW = ['long', 'package'];

export default defineConfig(({ mode }) => ({
  test: {
    include: SLOW.includes(mode)
      ? [`test/${mode}/*.test.ts`]
      : ['packages/*/src/**/*.test.ts', 'scripts/*.test.ts', 'test/**/*.test.ts'],
    exclude: SLOW.includes(mode) ? [] : SLOW.map((folder) => `test/${folder}/**`),
    env: { ORT_DISABLE_TELEMETRY: '1' },
    maxWorkers: 2,
    testTimeout: SLOW.includes(mode) ? 3_600_000 : 120_000,
    hookTimeout: 300_000,
  },
}));
