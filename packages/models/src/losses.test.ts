import { constant, gradients, input, openSession } from '@threadwise/autograd';
import type { Labelling, LabelSpace } from '@threadwise/contracts';
import { labelSpace, probabilities } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';
import { describe, expect, test } from 'vitest';
import { type Alphas, headLoss, itemLoss, targetsOf } from './losses.ts';
import { activate } from './probabilities.ts';

const MULTILABEL: Labelling = { task: 'multilabel', targets: [] };
const LABELS = labelSpace(MULTILABEL, 'relevance', ['["a","b","c","d"]']);
const POWERSET = labelSpace(MULTILABEL, 'powerset', ['[]', '["a"]', '["a","b"]']);
const targetSpace = (...classes: string[][]): LabelSpace => ({
  kind: 'targets',
  labelling: { task: 'multi-target', targets: classes.map((_, i) => `target ${i}`) },
  classes,
});
const STANCES = ['favor', 'against', 'none'];
const TWO_TARGETS = targetSpace(STANCES, STANCES);

const alphas = (alpha: number, secondAlpha: number | null = null): Alphas => ({ alpha, secondAlpha });
const terms = (space: LabelSpace, z: number[], label: string, weights: Alphas) =>
  itemLoss({ space, output: 'logits' }, z, targetsOf(space, label, weights));

/** A batch's loss in double precision. */
function onHost(space: LabelSpace, z: number[][], labels: string[], weights: Alphas): number {
  const items = labels.map((label, i) => terms(space, z[i]!, label, weights));
  return items.reduce((total, item) => total + item.crossEntropy / items.length + item.crossLabel, 0);
}

async function inGraph(space: LabelSpace, z: number[][], labels: string[], weights: Alphas) {
  const matrix = (rows: number[][]) => ({
    data: Float32Array.from(rows.flat()),
    shape: [rows.length, rows[0]!.length],
  });
  const targets = labels.map((label) => targetsOf(space, label, weights));
  const logits = input('float32', matrix(z).shape);
  const loss = headLoss(
    { space, output: 'logits' },
    logits,
    {
      truth: constant(matrix(targets.map(({ truth }) => truth))),
      negatives: constant(matrix(targets.map(({ negatives }) => negatives))),
    },
    constant(matrix(labels.map(() => [1 / labels.length]))),
  );
  const outputs = [loss, ...gradients(loss, [logits]), activate(space, logits)];
  const session = await openSession([logits], outputs, { device: 'cpu', threads: 1 });
  const [value, gradient, p] = await session.run([matrix(z)]);
  return { loss: value!.data[0]!, gradient: [...gradient!.data], probabilities: [...p!.data] };
}

describe("the values of the authors' code", () => {
  const z = [0.9, 0.2, 0.6, 0.4].map((p) => Math.log(p / (1 - p)));

  test('for one item with labels', () => {
    const { crossEntropy, crossLabel } = terms(LABELS, z, '["a","d"]', alphas(1));
    expect(crossLabel).toBeCloseTo(0.8193842589, 9);
    expect(crossEntropy).toBeCloseTo(0.5402713827, 9);
  });

  test.each([
    [1, 0.7041482345],
    [2, 0.8680250863],
  ])('for a batch of %i at α = 0.2', async (length, expected) => {
    const [rows, labels] = [Array.from({ length }, () => z), Array.from({ length }, () => '["a","d"]')];
    expect(onHost(LABELS, rows, labels, alphas(0.2))).toBeCloseTo(expected, 9);
    expect((await inGraph(LABELS, rows, labels, alphas(0.2))).loss).toBeCloseTo(expected, 6);
  });

  test.each([
    [alphas(0), 0],
    [alphas(1, 0), 0.6384253529],
    [alphas(0, 1), 0.6095658411],
    [alphas(0.5), (0.6384253529 + 0.6095658411) / 2],
  ])('for two targets at %j', async (weights, crossLabel) => {
    const batch = [
      TWO_TARGETS,
      [[0.7, 0.2, 0.1, 0.1, 0.6, 0.3].map(Math.log)],
      ['["favor","against"]'],
      weights,
    ] satisfies Parameters<typeof onHost>;
    const expected = -Math.log(0.7) - Math.log(0.6) + crossLabel;
    expect(onHost(...batch)).toBeCloseTo(expected, 9);
    expect((await inGraph(...batch)).loss).toBeCloseTo(expected, 5);
  });
});

test.each(['[]', '["a","b","c","d"]'])(
  'the item %s has no pair to rank, and so no cross-label term',
  (label) => {
    expect(terms(LABELS, [1, -2, 3, 0], label, alphas(1)).crossLabel).toBe(0);
  },
);

describe.each<[string, LabelSpace, string[], Alphas]>([
  ['binary cross-entropy', LABELS, ['["a","d"]', '[]', '["b"]'], alphas(0)],
  ['the cross-label loss', LABELS, ['["a","d"]', '[]', '["a","b","c","d"]', '["b"]'], alphas(0.7)],
  ["the powerset's cross-entropy", POWERSET, ['[]', '["a","b"]', '["a"]'], alphas(0)],
  ['the two-target loss', TWO_TARGETS, ['["favor","none"]', '["against","against"]'], alphas(0.5, 0.2)],
  [
    'the loss of unlike targets',
    targetSpace(['x', 'y'], ['only'], STANCES),
    ['["y","only","none"]'],
    alphas(0.4),
  ],
])('%s', (_, space, labels, weights) => {
  const random = createRandom('logits');
  const z = labels.map((label) => targetsOf(space, label, weights).truth.map(() => 2 * random.normal()));

  test('has the gradient that finite differences give', async () => {
    const found = await inGraph(space, z, labels, weights);
    const h = 1e-5;
    const numeric = z.flatMap((row, i) =>
      row.map((logit, k) => {
        const lossAt = (t: number) => onHost(space, z.with(i, row.with(k, logit + t)), labels, weights);
        return (lossAt(h) - lossAt(-h)) / (2 * h);
      }),
    );
    const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5) as number);
    expect(found.gradient).toEqual(near(numeric));
    expect(found.probabilities).toEqual(near(z.flatMap((row) => probabilities(space, row))));
  });

  test('stays finite, and right, at huge logits', async () => {
    const huge = z.map((row) => row.map((logit) => 500 * logit));
    const { loss, gradient } = await inGraph(space, huge, labels, weights);
    expect((loss + 1) / (onHost(space, huge, labels, weights) + 1)).toBeCloseTo(1, 5);
    expect(gradient.every(Number.isFinite)).toBe(true);
  });
});
