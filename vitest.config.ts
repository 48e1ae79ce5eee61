import { defineConfig } from 'vitest/config';

/** `npm run test:long` runs test/long/, `npm run test:package` test/package/, and `npm test` all the rest. */
const SLOW = ['long', 'package'];
const UNIT = 'packages/*/src/**/*.test.ts';
const ALL = {
  include: [UNIT, 'scripts/*.test.ts', 'test/**/*.test.ts'],
  exclude: SLOW.map((folder) => `test/${folder}/**`),
};

/** `npm run test:quick` downloads nothing, opens no browser, runs no pipeline and skips the real corpora. */
const QUICK = {
  include: [UNIT, 'test/{data,docs,exports,formats,tables}/*.test.ts'],
  env: { ORT_DISABLE_TELEMETRY: '1', THREADWISE_TEST_DATA: '' },
};

export default defineConfig(({ mode }) => ({
  test: {
    env: { ORT_DISABLE_TELEMETRY: '1' },
    maxWorkers: 2,
    testTimeout: SLOW.includes(mode) ? 3_600_000 : 120_000,
    hookTimeout: 300_000,
    ...(SLOW.includes(mode) ? { include: [`test/${mode}/*.test.ts`] } : mode === 'quick' ? QUICK : ALL),
  },
}));
