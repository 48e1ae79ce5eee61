/** Ferreira and Vlachos's network on a frozen sentence vector: one hidden ReLU layer, shared by all labels. */
import { linear, relu, type Value, type WeightLookup, type Weights } from '@threadwise/autograd';
import type { LabelSpace } from '@threadwise/contracts';
import { columnCount } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';

export const HIDDEN_SIZE = 128;

/** `width` is the vectors'. */
export function mtlShapes(space: LabelSpace, width: number): Map<string, number[]> {
  const columns = columnCount(space);
  return new Map([
    ['hidden.weight', [HIDDEN_SIZE, width]],
    ['hidden.bias', [HIDDEN_SIZE]],
    ['output.weight', [columns, HIDDEN_SIZE]],
    ['output.bias', [columns]],
  ]);
}

/** Keras's default: weights uniform in ±√(6 / (fan-in + fan-out)), and biases of 0. */
export function newMtlWeights(space: LabelSpace, width: number, seed: number): Weights {
  return new Map(
    Array.from(mtlShapes(space, width), ([name, shape]) => {
      const [fanOut, fanIn] = shape as [number, number?];
      if (fanIn === undefined) return [name, { shape, data: new Float32Array(fanOut) }];
      const bound = Math.sqrt(6 / (fanIn + fanOut));
      const random = createRandom(seed, name);
      const data = new Float32Array(fanIn * fanOut).map(() => bound * (2 * random.uniform() - 1));
      return [name, { shape, data }];
    }),
  );
}

/** [B, width] -> [B, C] */
export function mtlLogits(weight: WeightLookup, x: Value, dropout = (hidden: Value) => hidden): Value {
  const dense = (name: string, y: Value) => linear(y, weight(`${name}.weight`), weight(`${name}.bias`));
  return dense('output', dropout(relu(dense('hidden', x))));
}
