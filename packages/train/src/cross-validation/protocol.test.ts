import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  CHOICE,
  CURVE_DRAWS,
  FOLDS,
  GRID_SCORES,
  GROUPS,
  HELD_OUT,
  HISTORY,
  type History,
  LABELLING,
  MULTILABEL,
  POOL_IDS,
  POOL_TEXTS,
  PREDICTIONS,
  RESAMPLES,
  SILENT,
  type Task,
} from '@threadwise/contracts';
import { kindNamed } from '@threadwise/models';
import { readJson, readParquet, writeJson, writeParquet, writeVectors } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { predict } from '../predict.ts';
import type { Point } from '../task-files.ts';
import { bootstrapCurve } from './bootstrap-curve.ts';
import { crossValidate } from './cross-validate.ts';
import { refit } from './refit.ts';
import { resample } from './resample.ts';

const POINTS = {
  logistic: { c: 10, penalty: 'l2' },
  fasttext: { dimension: 10, wordNgrams: 1, epochs: 50, learningRate: 0.5 },
  mtl: { alpha: 0.2, secondAlpha: null },
};
const WORDS = ['red', 'green', 'blue', 'rare'];

/** An item's text is its `words`, which are its labels unless others are given. */
const item = (words: string[], labels = words) => ({ words, label: JSON.stringify(labels.toSorted()) });
type Item = ReturnType<typeof item>;
const times = (count: number, ...items: Item[]) => items.flatMap((one) => Array<Item>(count).fill(one));

async function run<Settings, Inputs>(task: Task<Settings, Inputs>, settings: Settings, inputs: Inputs) {
  const out = scratchFolder();
  await task(settings, inputs, out, SILENT);
  return (file: string) => join(out, file);
}

/** Writes a pool with two folds, which take turns, and cross-validates on it. */
async function experiment(
  model: keyof typeof POINTS,
  parts: { development: Item[]; test: Item[] },
  {
    head = 'relevance',
    thresholds = 'fixed',
    points = [POINTS[model]],
  }: Partial<Pick<Point, 'head' | 'thresholds'> & { points: History['settings'][] }> = {},
) {
  const folder = scratchFolder();
  const [labelling, folds, groups, ids, development, test] = ['l', 'f', 'g', 'i', 'd', 't'].map((name) =>
    join(folder, name),
  ) as [string, string, string, string, string, string];
  const features = { development, test };
  const all = [...parts.development, ...parts.test].map(({ label }, group) => ({
    label,
    group,
    fold: group % 2,
    seen: null,
  }));
  await writeJson(labelling, LABELLING, MULTILABEL);
  await writeParquet(folds, FOLDS, all.slice(0, parts.development.length));
  await writeParquet(groups, GROUPS, all);
  await writeParquet(
    ids,
    POOL_IDS,
    parts.test.map((_, i) => ({ id: `test ${i}` })),
  );
  for (const part of ['development', 'test'] as const) {
    const said = parts[part].map(({ words }) => words);
    await (model === 'mtl'
      ? writeVectors(
          features[part],
          said.map((words) => WORDS.map((word) => (words.includes(word) ? 5 : -5))),
        )
      : writeParquet(
          features[part],
          POOL_TEXTS,
          said.map((words) => ({ text: `colour ${words.join(' ')}` })),
        ));
  }

  const kind = kindNamed(model);
  const rowFile = (path: string) => (model === 'mtl' ? { vectors: path } : { texts: path });
  const rows = { development: rowFile(development), test: rowFile(test) };
  const train = points.map((point) => ({ ...point, head, thresholds }));
  const found = await run(
    crossValidate(kind),
    { model, train, seed: -1 },
    { labelling, rows: rows.development, folds },
  );
  const [choice, heldOut] = [found('choice.json'), found('held-out.parquet')];
  return {
    trials: (await readJson(found('grid.json'), GRID_SCORES)).trials,
    choice: await readJson(choice, CHOICE),
    heldOut: await readParquet(heldOut, HELD_OUT),
    refitted: async () => {
      const saved = await run(
        refit(kind),
        { model, seed: 100 },
        { rows: rows.development, folds, choice, heldOut },
      );
      const files = { model: saved('model.json'), weights: saved('model.safetensors'), rows: rows.test, ids };
      const predicted = await run(predict(kind), { model }, files);
      return {
        description: readFileSync(files.model, 'utf8'),
        history: await readJson(saved('history.json'), HISTORY),
        predictions: await readParquet(predicted('predictions.parquet'), PREDICTIONS),
      };
    },
    resampled: async (trainShare: number) => {
      const out = await run(
        resample(kind),
        { model, rounds: 3, trainShare, seed: 0 },
        { rows, groups, choice },
      );
      return (await readJson(out('resamples.json'), RESAMPLES)).resamples;
    },
    drawn: async (shares: number[], fixed = {}) => {
      const out = await run(
        bootstrapCurve(kind),
        { model, rounds: 2, shares, seed: 0, fixed },
        { rows, folds, ids, choice },
      );
      return (await readJson(out('draws.json'), CURVE_DRAWS)).draws;
    },
  };
}

const PLAIN = times(10, item(['red']), item(['green']), item(['blue', 'red']), item([]));
const SYSTEMS = (['logistic', 'fasttext', 'mtl'] as const).flatMap((model) =>
  (['relevance', 'powerset'] as const).map((head) => [model, head] as const),
);
const isFinite = ({ probabilities }: { probabilities: number[] }) => probabilities.every(Number.isFinite);

test.each(SYSTEMS)(
  '%s as %s, with empty sets, a label seen once and an unseen combination',
  async (model, head) => {
    const unseen = item(['green', 'red']);
    const test = [item([]), item(['blue', 'red']), unseen];
    const { trials, heldOut, refitted } = await experiment(
      model,
      { development: [...PLAIN, item(['rare'])], test },
      { head },
    );
    // The one item that no other fold can teach is the only one missed.
    expect(trials[0]!.validationScore).toBeCloseTo((100 * 40) / 41, 10);
    expect(heldOut.map(({ truth }) => truth)).toEqual(PLAIN.map(({ label }) => label));
    const { predictions, history, description } = await refitted();
    // model.json is shared without --text.
    expect(description).not.toContain('colour');
    expect(history).toEqual({ ...trials[0], seed: 100 });
    expect([...heldOut, ...predictions].every(isFinite)).toBe(true);
    const labels = predictions.map(({ label }) => label);
    expect(labels.slice(0, 2)).toEqual(['[]', '["blue","red"]']);
    if (head === 'powerset') expect(labels[2]).not.toBe(unseen.label);
  },
);

test.each(SYSTEMS)(
  '%s as %s learns from a fold, and a draw, that holds only empty sets',
  async (model, head) => {
    const development = [...times(5, item([])), item(['red'])];
    const { heldOut, drawn } = await experiment(model, { development, test: [item(['red'])] }, { head });
    expect(heldOut.every(isFinite)).toBe(true);
    expect((await drawn([0.4]))[0]).toEqual({ trainShare: 0.4, trainItems: 2, labels: ['[]'] });
  },
);

test('no item is scored by a model that has seen it', async () => {
  // The folds contradict each other, so only a leak could get anything right.
  const development = times(2, item(['red']), item(['green'])).map(({ words }, at) =>
    at % 2 === 0 ? item(words) : item(words, [words[0] === 'red' ? 'green' : 'red']),
  );
  const { trials } = await experiment('logistic', { development, test: [item([])] });
  expect(trials[0]!.validationScore).toBe(0);
});

test('the best point is chosen, the first on a tie, and `fixed` overrules it in a curve', async () => {
  const points = [1e-6, 10, 100].map((c) => ({ c, penalty: 'l1' }));
  const test = [item(['blue', 'red'])];
  const { trials, choice, drawn } = await experiment('logistic', { development: PLAIN, test }, { points });
  expect(trials.map(({ validationScore }) => validationScore === 100)).toEqual([false, true, true]);
  expect(choice.trial.settings).toEqual({ head: 'relevance', c: 10, penalty: 'l1', thresholds: 'fixed' });
  expect(await drawn([1, 0.5])).toEqual(
    [0.5, 0.5, 1, 1].map((trainShare) => ({
      trainShare,
      trainItems: 40 * trainShare,
      labels: [test[0]!.label],
    })),
  );
  expect((await drawn([1], { c: 1e-6 }))[0]!.labels).not.toEqual([test[0]!.label]);
});

test('thresholds are tuned out of fold, and the refitted model keeps them', async () => {
  // One text with three labels in turn: none reaches 0.5, and naming all three is best.
  const development = times(6, ...WORDS.slice(0, 3).map((word) => item([], [word])));
  const labelOf = async (thresholds: 'fixed' | 'shared') => {
    const { refitted } = await experiment('fasttext', { development, test: [item([])] }, { thresholds });
    return (await refitted()).predictions[0]!.label;
  };
  expect([await labelOf('fixed'), await labelOf('shared')]).toEqual(['[]', '["blue","green","red"]']);
});

test('the resamples deal out the test items too, and refuse a split with an empty side', async () => {
  const { resampled, drawn } = await experiment('logistic', {
    development: PLAIN,
    test: times(10, item([], ['rare'])),
  });
  // Of 15 items, the 6 that say nothing have two label sets, and no model can get both.
  const scores = (await resampled(0.7)).map(({ score }) => Math.round(score));
  expect(scores).toEqual([80, 80, 80]);
  await expect(resampled(0.99)).rejects.toThrow(
    'none of the 50 items to test on. Change resamples.trainShare',
  );
  await expect(drawn([0.01])).rejects.toThrow(
    'none of the 40 items to train on. Raise the smallest of bootstrapCurve',
  );
});
