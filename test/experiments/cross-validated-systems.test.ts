import type { Plan } from '@threadwise/runner';
import { expect, test } from 'vitest';
import { taggedTable, taggedTexts } from '../support/label-sets.ts';
import { jsonOf } from '../support/sharing.ts';
import { createWorkspace } from '../support/workspace.ts';

const TAGGED = { data: { path: 'data/tagged.csv', synthetic: true }, inputs: [] };
const LR = { name: 'lr', model: 'logistic', grid: { c: [1e-6, 1], penalty: ['l1'] } };

test('systems are cross-validated and refitted, and a corrected test label repeats only the resamples', async () => {
  const workspace = await createWorkspace();
  const texts = taggedTexts(80);
  workspace.write('data/tagged.csv', taggedTable(texts));
  workspace.writePipeline('tagged', {
    ...TAGGED,
    systems: [LR, { name: 'xld', model: 'mtl', grid: { alpha: [0.1, 0.5] } }],
    crossValidation: { folds: 2 },
    resamples: { rounds: 2, systems: ['xld'] },
    bootstrapCurve: { rounds: 1, shares: [0.5, 1], systems: ['xld'], alpha: 0.2 },
  });
  await workspace.run('tagged');

  const { systems, resamples, learningCurves } = await workspace.results('tagged');
  const [majority, , lr, xld] = systems;
  expect(lr).toMatchObject({ jss: { mean: 100 }, folds: 2, trials: [{ chosen: false }, { chosen: true }] });
  expect(xld!.score.mean).toBeGreaterThan(majority!.score.mean);
  expect(resamples.systems).toMatchObject([{ name: 'xld', score: { n: 2 } }]);
  expect(learningCurves).toMatchObject([{ name: 'xld', points: [{ trainItems: 30 }, { trainItems: 60 }] }]);

  workspace.write('data/tagged.csv', taggedTable(texts.with(-1, { ...texts.at(-1)!, tags: [] })));
  const again = ['ingest', 'pool', 'resample/xld', 'evaluate', 'report'];
  const { tasks } = await jsonOf<Plan>(workspace, 'plan', 'tagged');
  expect(tasks.filter(({ state }) => state !== 'cached').map(({ id }) => id)).toEqual(again);
  expect(await workspace.run('tagged')).toEqual(again);
  expect((await workspace.results('tagged')).systems[2]!.score.mean).toBe(95);
}, 300_000);

test('fewer items than folds, and a system that lacks its validation split, are refused before any fit', async () => {
  const workspace = await createWorkspace();
  workspace.write('data/tagged.csv', taggedTable(taggedTexts(4)));
  const refusal = async (changes: object) => {
    workspace.writePipeline('tagged', { ...TAGGED, systems: [LR], ...changes });
    const { code, stderr } = await workspace.threadwise('run', 'tagged');
    expect(code).toBe(2);
    return stderr;
  };
  expect(await refusal({ ngram: true })).toMatch(
    /validation split is empty.*\n.*can be tuned, and not ngram\./,
  );
  expect(await refusal({})).toContain(
    'Cross-validation has 5 folds, and the 3 training and validation items',
  );
  expect(workspace.storedKinds()).toEqual(['ingest']);
}, 120_000);
