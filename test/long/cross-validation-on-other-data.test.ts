import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

const REAL = process.env.THREADWISE_TEST_DATA;
const LR = { name: 'lr', model: 'logistic', grid: { c: [0.01], penalty: ['l2'] } };

test('a single-label task with threads is cross-validated, on nested samples too', async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('small', {
    inputs: [],
    systems: [LR],
    curve: { shares: [0.5] },
    resamples: { rounds: 2 },
  });
  await workspace.run('small');

  const { metric, data, learningCurves, resamples } = await workspace.results('small');
  const pooled = data.splits.train.items + data.splits.validation.items;
  const [half, whole] = learningCurves[0]!.points.map(({ trainItems }) => trainItems);
  expect([metric, whole, resamples.systems[0]!.scores.length]).toEqual(['macroF1', pooled, 2]);
  expect(half! / pooled).toBeCloseTo(0.5, 1);
});

test.skipIf(!REAL)('the Moral Foundations Reddit Corpus runs as a plain table', async () => {
  const workspace = await createWorkspace();
  const data = { path: join(REAL!, 'mfrc/everyday.csv') };
  workspace.writePipeline('mfrc', { data, inputs: [], systems: [LR] });
  await workspace.run('mfrc');

  const { task, systems } = await workspace.results('mfrc');
  const scoreOf = (system: string) => systems.find(({ name }) => name === system)!.score.mean;
  expect(task).toBe('multilabel');
  expect(scoreOf('lr')).toBeGreaterThan(scoreOf('random'));
});
