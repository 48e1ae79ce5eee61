/** The classifier on the encoder's vector. */
import {
  type Dropout,
  linear,
  relu,
  type Value,
  type WeightLookup,
  type Weights,
} from '@threadwise/autograd';
import type { EncoderModel, LabelSpace } from '@threadwise/contracts';
import { columnCount, indicators } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';

type Form = EncoderModel['headForm'];

const hiddenSizes = (form: Form = 'mlp') => (form === 'mlp' ? [200, 300] : []);

export function isOfHead(name: string): boolean {
  return name.startsWith('head.');
}

export function headShapes(inputSize: number, columns: number, form?: Form): Map<string, number[]> {
  const sizes = [inputSize, ...hiddenSizes(form), columns];
  return new Map(
    sizes.slice(1).flatMap((size, i) => [
      [`head.${i}.weight`, [size, sizes[i]!]],
      [`head.${i}.bias`, [size]],
    ]),
  );
}

/** PyTorch's default: weights and biases uniform in ±1 / √fan-in. */
export function newHead(inputSize: number, columns: number, seed: number, form?: Form): Weights {
  const shapes = headShapes(inputSize, columns, form);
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
export function withBaseRates(
  weights: Weights,
  space: LabelSpace,
  labels: readonly string[],
  form?: Form,
): Weights {
  const counts = new Float32Array(columnCount(space));
  for (const label of labels) indicators(space, label).forEach((on, column) => (counts[column]! += on));
  // Half an item more on each side keeps the odds finite for a label that is always on.
  const data = counts.map((on) =>
    Math.log((on + 0.5) / (labels.length - (space.kind === 'labels' ? on : 0) + 0.5)),
  );
  return new Map(weights).set(`head.${hiddenSizes(form).length}.bias`, { data, shape: [data.length] });
}

/** [B, H] -> [B, columns], before any squashing. */
export function head(
  weight: WeightLookup,
  x: Value,
  dropout: Dropout,
  rate: number,
  keys: Value,
  form?: Form,
): Value {
  const dense = (i: number, y: Value) => linear(y, weight(`head.${i}.weight`), weight(`head.${i}.bias`));
  if (form === 'linear') return dense(0, dropout(x, rate, 'head.0', keys));
  const hidden = hiddenSizes(form).reduce(
    (y, _, i) => dropout(relu(dense(i, y)), rate, `head.${i}`, keys),
    x,
  );
  return dense(hiddenSizes(form).length, hidden);
}
