import { join } from 'node:path';
import {
  EXAMPLES,
  HELD_OUT_ROWS,
  HISTORY,
  LABELLING,
  type Labelling,
  POOL_IDS,
  PREDICTIONS,
  QUERIES,
  RECIPES,
  SILENT,
  type TrainSettings,
} from '@threadwise/contracts';
import { decide, joinLabel, taskScore } from '@threadwise/labels';
import { kindNamed } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import {
  packSequences,
  readJson,
  readParquet,
  writeJson,
  writeParquet,
  writeTokens,
} from '@threadwise/tables';
import { holdOut, type Point, predict } from '@threadwise/train';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';

const MULTILABEL: Labelling = { task: 'multilabel', targets: [] };
const TWO_TARGETS: Labelling = { task: 'multi-target', targets: ['x', 'y'] };
const CONTEXT = { ...SILENT, threads: 1 };
const QUICK = {
  ...RECIPES.tuned,
  learningRate: 3e-3,
  batchSize: 8,
  maxEpochs: 3,
  patience: 3,
  pooling: 'mean',
} as const;
const NGRAM_GRID = [1, 30].map((c): Point => ({ c, head: 'relevance', thresholds: 'shared' }));

/** Each name is one letter, and a text spells its label's among others. Code points serve as token ids too. */
async function writeSplits(labelling: Labelling, splits: Record<'train' | 'validation', string[]>) {
  const folder = scratchFolder();
  const random = createRandom('filler');
  const sequences = (items: string[]) =>
    packSequences(items.map((names) => Buffer.from(`z${names}${random.pick(['t', 'u', 'v'])}`)));
  const files = {
    labelling: join(folder, 'labelling.json'),
    train: join(folder, 'train.arrow'),
    validation: join(folder, 'validation.arrow'),
    rows: { tokens: join(folder, 'test.arrow') },
    ids: join(folder, 'ids.parquet'),
  };
  const labels = (items: string[]) => items.map((names) => joinLabel(labelling, Array.from(names)));
  const [truth, heldOut] = [labels(splits.validation), sequences(splits.validation)];
  await writeJson(files.labelling, LABELLING, labelling);
  await writeTokens(files.train, EXAMPLES, { ...sequences(splits.train), label: labels(splits.train) });
  await writeTokens(files.validation, EXAMPLES, { ...heldOut, label: truth });
  const ids = truth.map((_, i) => String(i));
  await writeTokens(files.rows.tokens, QUERIES, { ...heldOut, id: ids });
  await writeParquet(
    files.ids,
    POOL_IDS,
    ids.map((id) => ({ id })),
  );
  return { files, truth };
}

/** Trains, predicts the validation items with the saved model, and checks that every file tells the same story. */
async function run(
  labelling: Labelling,
  splits: Record<'train' | 'validation', string[]>,
  settings: TrainSettings | 'ngram',
) {
  const { files, truth } = await writeSplits(labelling, splits);
  const out = scratchFolder();
  const saved = { ...files, model: join(out, 'model.json'), weights: join(out, 'model.safetensors') };
  const model = settings === 'ngram' ? 'ngram' : 'encoder';
  const kind = kindNamed(model);
  const train = settings === 'ngram' ? NGRAM_GRID : settings;
  const pretrained = await writeTinyEncoder(scratchFolder());
  await holdOut(kind)({ model, train, seed: 1 }, { ...files, pretrained }, out, CONTEXT);
  await predict(kind)({ model }, saved, out, CONTEXT);
  const { space } = await kind.load(saved);
  const history = await readJson(join(out, 'history.json'), HISTORY);
  const heldOut = await readParquet(join(out, 'held-out.parquet'), HELD_OUT_ROWS);
  const predictions = await readParquet(join(out, 'predictions.parquet'), PREDICTIONS);
  const predicted = predictions.map(({ label }) => label);

  expect(heldOut).toEqual(
    predictions.map(({ probabilities }, row) => ({ truth: truth[row], probabilities, row })),
  );
  expect(heldOut.flatMap(({ probabilities }) => probabilities).every((p) => p >= 0 && p <= 1)).toBe(true);
  expect(predicted).toEqual(heldOut.map(({ probabilities }) => decide(space, probabilities)));
  expect(history.validationScore).toBe(taskScore(labelling, truth, predicted));
  return { space, history, truth, predicted };
}

const repeated = (items: string[]) => Array.from({ length: 16 }, () => items).flat();

describe.each<[string, TrainSettings | 'ngram']>([
  ['an encoder with the relevance head', QUICK],
  ['an encoder with the cross-label loss', { ...QUICK, alpha: 0.02, thresholds: 'per-label' }],
  ['an encoder with the powerset head', { ...QUICK, head: 'powerset' }],
  ['the n-gram model', 'ngram'],
])('%s', (_, settings) => {
  test('learns label sets, despite empty sets, a label seen once and labels never seen', async () => {
    const common = ['', 'a', 'b', 'ab'];
    const splits = { train: [...repeated(common), 'c'], validation: [...common, 'bc', 'd'] };
    const { predicted, truth } = await run(MULTILABEL, splits, settings);
    expect(predicted.slice(0, common.length)).toEqual(truth.slice(0, common.length));
  });

  test('learns two targets, despite a class never seen', async () => {
    const common = ['ac', 'ad', 'bc', 'bd'];
    const { predicted, truth } = await run(
      TWO_TARGETS,
      { train: repeated(common), validation: [...common, 'ae'] },
      settings,
    );
    expect(predicted.slice(0, common.length)).toEqual(truth.slice(0, common.length));
  });
});

test('the powerset trains though validation holds no combination that it knows', async () => {
  const settings = { ...QUICK, head: 'powerset', alpha: 1, maxEpochs: 1 } as const;
  const { history, predicted } = await run(MULTILABEL, { train: ['a', 'b'], validation: ['ab'] }, settings);
  expect(['["a"]', '["b"]']).toContain(predicted[0]);
  expect(history).toMatchObject({ validationScore: 50, settings: { alpha: 0, thresholds: 'fixed' } });
});

test("sigmoids take neither the paper recipe's doubled softmax nor, by default, class weights", async () => {
  const splits = { train: ['a', 'b', ''], validation: ['a'] };
  const { history, space } = await run(MULTILABEL, splits, {
    ...RECIPES.paper,
    sampling: 'auto',
    maxEpochs: 1,
  });
  expect(history.settings).toMatchObject({ output: 'logits', sampling: 'full' });
  expect(space).toMatchObject({ labels: ['a', 'b'], thresholds: [0.5, 0.5] });
});

test('training items that all have the empty set are refused', async () => {
  await expect(run(MULTILABEL, { train: ['', ''], validation: ['a'] }, QUICK)).rejects.toThrow(
    'Training needs two combinations of labels or more, and its 2 items have 1.',
  );
});
