/** The paper's classifier: two hidden ReLU layers on the encoder's vector. */
import {
  type Dropout,
  linear,
  relu,
  type Value,
  type WeightLookup,
  type Weights,
} from '@threadwise/autograd';
import type { LabelSpace } from '@threadwise/contracts';
import { columnCount, indicators } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';

const HIDDEN_SIZES = [200, 300];

export function isOfHead(name: string): boolean {
  return name.startsWith('head.');
}

export function headShapes(inputSize: number, columns: number): Map<string, number[]> {
  const sizes = [inputSize, ...HIDDEN_SIZES, columns];
  return new Map(
    sizes.slice(1).flatMap((size, i) => [
      [`head.${i}.weight`, [size, sizes[i]!]],
      [`head.${i}.bias`, [size]],
    ]),
  );
}

/** PyTorch's default: weights and biases uniform in ±1 / √fan-in. */
export function newHead(inputSize: number, columns: number, seed: number): Weights {
  const shapes = headShapes(inputSize, columns);
  return new Map(
    Array.from(shapes, ([name, shape]) => {
      const bound = shapes.get(name.replace('bias', 'weight'))![1]! ** -0.5;
      const random = createRandom(seed, name);
      const length = shape.reduce((a, b) => a * b);
      return [name, { shape, data: Float32Array.from({ length }, () => bound * (2 * random.uniform() - 1)) }];
    }),
  );
}

/**
 * Sets the output biases so that the head starts by predicting how often each column is on in `labels`. Labels and
 * their combinations are mostly off. An encoder that has to learn that first does it by giving all texts one vector.
 */
export function withBaseRates(weights: Weights, space: LabelSpace, labels: readonly string[]): Weights {
  const counts = new Float32Array(columnCount(space));
  for (const label of labels) indicators(space, label).forEach((on, column) => (counts[column]! += on));
  // Half an item more on each side keeps the odds finite for a label that is always on.
  const data = counts.map((on) =>
    Math.log((on + 0.5) / (labels.length - (space.kind === 'labels' ? on : 0) + 0.5)),
  );
  return new Map(weights).set(`head.${HIDDEN_SIZES.length}.bias`, { data, shape: [data.length] });
}

/** [B, H] -> [B, columns], before any squashing. */
export function head(weight: WeightLookup, x: Value, dropout: Dropout, rate: number, keys: Value): Value {
  const dense = (i: number, y: Value) => linear(y, weight(`head.${i}.weight`), weight(`head.${i}.bias`));
  const hidden = HIDDEN_SIZES.reduce((y, _, i) => dropout(relu(dense(i, y)), rate, `head.${i}`, keys), x);
  return dense(HIDDEN_SIZES.length, hidden);
}
