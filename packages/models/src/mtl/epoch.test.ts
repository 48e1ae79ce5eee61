import { NO_DROPOUT, type Tensor } from '@threadwise/autograd';
import { MULTILABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { expect, test } from 'vitest';
import reference from '../../../../test/reference/mtl.json' with { type: 'json' };
import { targetsOf } from '../losses.ts';
import { openEpoch } from './epoch.ts';
import { mtlShapes } from './net.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const [ITEMS, WIDTH] = [40, 3];

function tensor(shape: number[], entry: (i: number) => number): Tensor {
  return { shape, data: new Float32Array(shape.reduce((a, b) => a * b)).map((_, i) => entry(i)) };
}

/** As in test/reference/mtl.py. */
const formula = (i: number) => ((i * i * 31 + i * 7919 + 13) % 10007) / 10007 - 0.5;

test('two epochs of MTL-XLD, each with a short last batch, give the weights that PyTorch gives', async () => {
  const labels = Array.from({ length: ITEMS }, (_, i) =>
    JSON.stringify(NAMES.filter((_, bit) => (i >> bit) & 1)),
  );
  const space = labelSpace(MULTILABEL, 'relevance', labels);
  const targets = labels.map((label) =>
    targetsOf(space, label, { alpha: reference.alpha, secondAlpha: null }),
  );
  const table = (part: 'truth' | 'negatives') => tensor([ITEMS, 4], (i) => targets[i >> 2]![part][i % 4]!);
  const tables = {
    vectors: tensor([ITEMS, WIDTH], formula),
    truth: table('truth'),
    negatives: table('negatives'),
  };
  const shapes = [...mtlShapes(space, WIDTH).values()];
  let state = [formula, () => 0, () => 0].flatMap((entry) => shapes.map((shape) => tensor(shape, entry)));

  const session = await openEpoch(space, WIDTH, NO_DROPOUT, { device: 'cpu', threads: 1 });
  for (const [epoch, order] of reference.orders.entries()) {
    state = await session.run(state, tables, { epoch, order, firstKey: 0 });
  }
  // A step moves a weight by about 1e-3.
  const errors = reference.trained.flatMap((values, i) =>
    values.map((x, j) => Math.abs(x - state[i]!.data[j]!)),
  );
  expect(Math.max(...errors)).toBeLessThan(1e-6);
});
