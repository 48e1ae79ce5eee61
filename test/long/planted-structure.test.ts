import { generateDebates, writeDebatesCsv } from '@threadwise/synthetic';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

async function experiment(planted: boolean, controls: string[]) {
  const workspace = await createWorkspace();
  const debates = generateDebates({ threads: 600, seed: 7, planted, maxDepth: 2 });
  await writeDebatesCsv(workspace.path('data/debates.csv'), debates);
  workspace.writePipeline('structure', {
    inputs: ['pair', 'tc+u'],
    controls,
    seeds: 3,
    train: { maxEpochs: 2, batchSize: 16, learningRate: 3e-3 },
  });
  await workspace.run('structure');
  return {
    ...(await workspace.results('structure')),
    page: workspace.read('artifacts/structure/report/index.html'),
  };
}

test('where who replies to whom decides the label, TC+U beats PAIR and its shuffled control does not', async () => {
  const { verdict, page } = await experiment(true, ['shuffled-authors']);
  expect(verdict.headline).toBe('tc+u');
  expect(verdict.context).toMatchObject({ system: 'tc+u', against: 'pair', outcome: 'better' });
  expect(verdict.controls).toMatchObject([
    { againstIntact: { outcome: 'worse' }, againstBaseline: { against: 'pair' } },
  ]);
  expect(verdict.controls[0]!.againstBaseline!.outcome).not.toBe('better');
  expect(page).toContain('Context helped');
}, 400_000);

test('with nothing planted, no gain is claimed', async () => {
  const { verdict, systems, page } = await experiment(false, []);
  // Both have learnt the text, so the lack of a gain is not a failure to train.
  for (const { macroF1 } of systems.filter(({ name }) => ['pair', 'tc+u'].includes(name))) {
    expect(macroF1.mean).toBeGreaterThan(62);
  }
  expect(verdict.context).toMatchObject({ system: 'tc+u', against: 'pair', outcome: 'unclear' });
  expect(page).not.toContain('Context helped');
}, 400_000);
