import type { Plan } from '@threadwise/runner';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

test("plan counts a cross-validated encoder's fits on a learning curve by their share", async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('curved', {
    protocol: 'cross-validation',
    crossValidation: { folds: 2 },
    train: { maxEpochs: 1 },
    curve: { shares: [0.5] },
  });
  const { stdout } = await workspace.threadwise('plan', 'curved', '--no-measure', '--json');
  const tokens = new Map((JSON.parse(stdout) as Plan).tasks.map(({ id, tokens }) => [id, tokens]));
  const whole = tokens.get('refit/pair/seed-100')!;
  expect(tokens.get('fold/pair/fold-1')! / whole).toBeCloseTo(0.5);
  expect(tokens.get('refit/pair-at-50/seed-100')! / whole).toBeCloseTo(0.5);
  expect(tokens.get('fold/pair-at-50/fold-1')! / whole).toBeCloseTo(0.25);
});
