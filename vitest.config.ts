import { defineConfig } from 'vitest/config';

/** `npm run test:long` runs test/long/, `npm run test:package` test/package/, and `npm test` all the rest. */
const SLOW = ['long', 'package'];
/** These mock modules, change the environment or hold large models, so each file gets a process. The rest share what they import. */
const APART = {
  unit: 'packages/{autograd,hub,report,runner,store}/src/**/*.test.ts',
  whole: 'test/{models,parity,training}/*.test.ts',
};
const UNIT = 'packages/*/src/**/*.test.ts';

export default defineConfig(({ mode }) => {
  const isSlow = SLOW.includes(mode);
  // `npm run test:quick` downloads nothing, opens no browser, runs no pipeline and skips the real corpora.
  const isQuick = mode === 'quick';
  const common = {
    env: { ORT_DISABLE_TELEMETRY: '1', ...(isQuick && { THREADWISE_TEST_DATA: '' }) },
    maxWorkers: 2,
    testTimeout: isSlow ? 3_600_000 : 120_000,
    hookTimeout: 300_000,
  };
  if (isSlow) return { test: { ...common, include: [`test/${mode}/*.test.ts`] } };

  const apart = isQuick ? [APART.unit] : Object.values(APART);
  const rest = isQuick
    ? ['test/{data,docs,exports,formats,tables}/*.test.ts']
    : ['scripts/*.test.ts', 'test/**/*.test.ts'];
  const exclude = [...apart, ...SLOW.map((folder) => `test/${folder}/**`)];
  return {
    test: {
      projects: [
        { test: { ...common, name: 'apart', include: apart } },
        { test: { ...common, name: 'shared', isolate: false, include: [UNIT, ...rest], exclude } },
      ],
    },
  };
});
