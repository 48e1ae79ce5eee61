import { type Labelling, type LabelSpace, MULTILABEL, SILENT, SINGLE_LABEL } from '@threadwise/contracts';
import { decide, joinLabel, labelSpace } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';
import { afterAll, expect, test } from 'vitest';
import { openRuntime, withRuntime } from '../runtime.ts';
import { mtl } from './mtl.ts';
import { fitAll } from './testing.ts';

const TWO_TARGETS: Labelling = { task: 'multi-target', targets: ['x', 'y'] };

const runtime = openRuntime(SILENT);
afterAll(runtime.release);

async function fit(
  space: LabelSpace,
  rows: Float32Array[],
  labels: string[],
  { alpha = 0, seed = 1 } = {},
  by = runtime,
) {
  const [model] = await fitAll(
    mtl,
    { space, train: { rows, labels }, seed },
    [{ alpha, secondAlpha: null }],
    by,
  );
  return model!;
}

/** The signs of a vector's first two entries give its label. */
function planted(labelling: Labelling, length: number) {
  const random = createRandom('vectors', length);
  const vectors = Array.from({ length }, () =>
    Float32Array.from({ length: 6 }, () => (1 + random.uniform()) * random.pick([-1, 1])),
  );
  const labels = vectors.map((vector) => {
    const signs = [vector[0]! > 0, vector[1]! > 0];
    const parts = labelling.task === 'multilabel' ? ['a', 'b'].filter((_, i) => signs[i]) : signs.map(String);
    return joinLabel(labelling, parts);
  });
  return { vectors, labels };
}

test.each([
  ['MTL', MULTILABEL, 'relevance', 0],
  ['MTL-XLD', MULTILABEL, 'relevance', 0.1],
  ['MTL-LP', MULTILABEL, 'powerset', 0],
  ['MTL-XLD on two targets', TWO_TARGETS, 'relevance', 0.1],
  ['MTL on single labels', SINGLE_LABEL, 'relevance', 0],
] as const)('%s learns a planted rule', async (_, labelling, reduction, alpha) => {
  const [train, unseen] = [planted(labelling, 200), planted(labelling, 40)];
  const space = labelSpace(labelling, reduction, train.labels);
  const model = await fit(space, train.vectors, train.labels, { alpha });
  const probabilities = await mtl.predict(model, unseen.vectors, runtime);
  expect(probabilities.map((row) => decide(space, row))).toEqual(unseen.labels);
});

test('a fit depends on its seed and α, and not on the fits before it', async () => {
  const { vectors, labels } = planted(MULTILABEL, 40);
  const space = labelSpace(MULTILABEL, 'relevance', labels);
  const fitWith = (change: object, by = runtime) => fit(space, vectors, labels, change, by);
  const first = await withRuntime(SILENT, (fresh) => fitWith({}, fresh));
  expect(await fitWith({ seed: 2 })).not.toEqual(first);
  expect(await fitWith({ alpha: 0.5 })).not.toEqual(first);
  expect(await fitWith({})).toEqual(first);
});

test.each([
  ['no label', MULTILABEL, 'relevance', '[]'],
  ['a label that is always on', MULTILABEL, 'relevance', '["a"]'],
  ['one combination', MULTILABEL, 'powerset', '["a","b"]'],
  ['one class a target', TWO_TARGETS, 'relevance', '["for","none"]'],
] as const)('a single item with %s is predicted back', async (_, labelling, reduction, label) => {
  const vectors = [Float32Array.of(1, -2, 3)];
  const space = labelSpace(labelling, reduction, [label]);
  const model = await fit(space, vectors, [label], { alpha: 1 });
  const [row] = await mtl.predict(model, vectors, runtime);
  expect(row!.every(Number.isFinite)).toBe(true);
  expect(decide(space, row!)).toBe(label);
});

test('vectors that overflow the net are named as the cause', async () => {
  const labels = ['["a"]', '["b"]'];
  const vectors = [Float32Array.of(3e38, 3e38), Float32Array.of(-3e38, 3e38)];
  const fitted = fit(labelSpace(MULTILABEL, 'powerset', labels), vectors, labels);
  await expect(fitted).rejects.toThrow('Scale the vectors');
});
