/**
 * ELMo (Peters et al. 2018): a CNN over each word's bytes, highway layers, and a stack of LSTMs in each direction.
 * The weights have the names and the layout of AllenNLP's weights.hdf5, which are TensorFlow's.
 *
 *   W distinct words   C bytes a word   B sentences   L words in the longest   P the projection's width
 */
import {
  add,
  apply,
  constant,
  filled,
  integers,
  lookUpRows,
  loop,
  matmul,
  max,
  min,
  mul,
  placeRows,
  product,
  reduce,
  relu,
  reshape,
  sigmoid,
  slice,
  sub,
  takeRows,
  tanh,
  type Value,
  type Weights,
} from '@threadwise/autograd';
import type { ConfigOf } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';

type Config = ConfigOf<'elmo'>;

const cellName = (direction: number, layer: number) =>
  `RNN_${direction}/RNN/MultiRNNCell/Cell${layer}/LSTMCell`;

export function elmoShapes({ char_cnn: cnn, lstm }: Config): Map<string, number[]> {
  const [E, P, width] = [cnn.embedding.dim, lstm.projection_dim, sum(cnn.filters, ([, count]) => count)];
  const shapes = new Map([['char_embed', [261, E]]]);
  cnn.filters.forEach(([length, count], i) =>
    shapes.set(`CNN/W_cnn_${i}`, [1, length, E, count]).set(`CNN/b_cnn_${i}`, [count]),
  );
  for (let i = 0; i < cnn.n_highway; i++)
    for (const part of ['carry', 'transform'])
      shapes.set(`CNN_high_${i}/W_${part}`, [width, width]).set(`CNN_high_${i}/b_${part}`, [width]);
  shapes.set('CNN_proj/W_proj', [width, P]).set('CNN_proj/b_proj', [P]);
  for (let i = 0; i < lstm.n_layers; i++)
    for (const cell of [cellName(0, i), cellName(1, i)])
      shapes
        .set(`${cell}/W_0`, [2 * P, 4 * lstm.dim])
        .set(`${cell}/B`, [4 * lstm.dim])
        .set(`${cell}/W_P_0`, [lstm.dim, P]);
  return shapes;
}

/** [W, C] -> [W, P] */
export function embedWords({ char_cnn: cnn }: Config, weights: Weights, characters: Value): Value {
  const weight = (name: string) => constant(weights.get(name)!);
  const dense = (layer: string, part: string, x: Value) =>
    add(matmul(x, weight(`${layer}/W_${part}`)), weight(`${layer}/b_${part}`));
  const [W, C, E] = [characters.shape[0]!, cnn.max_characters_per_token, cnn.embedding.dim];
  const embedded = reshape(lookUpRows(weight('char_embed'), characters), [W, C, E]);

  const pooled = cnn.filters.map(([length, count], i) => {
    const places = C - length + 1;
    const spans = integers(
      Array.from({ length: places * length }, (_, at) => Math.floor(at / length) + (at % length)),
    );
    const windows = apply(
      'Gather',
      [embedded, spans],
      { dtype: 'float32', shape: [W, places * length, E] },
      { axis: 1 },
    );
    const filters = constant({ ...weights.get(`CNN/W_cnn_${i}`)!, shape: [length * E, count] });
    const responses = reshape(matmul(reshape(windows, [product(W, places), length * E]), filters), [
      W,
      places,
      count,
    ]);
    return add(reshape(reduce('Max', responses, [1]), [W, count]), weight(`CNN/b_cnn_${i}`));
  });
  const shape = [W, sum(cnn.filters, ([, count]) => count)];
  let x = { relu, tanh }[cnn.activation](apply('Concat', pooled, { dtype: 'float32', shape }, { axis: 1 }));
  for (let i = 0; i < cnn.n_highway; i++) {
    const transformed = relu(dense(`CNN_high_${i}`, 'transform', x));
    x = add(x, mul(sigmoid(dense(`CNN_high_${i}`, 'carry', x)), sub(transformed, x)));
  }
  return dense('CNN_proj', 'proj', x);
}

/** From the words in one direction's order, [L, B, P], to each layer's output. Every sentence starts from zeros. */
export function readWords({ lstm }: Config, weights: Weights, direction: 0 | 1, words: Value): Value[] {
  const [[L, B], P, units] = [words.shape as [Value, Value], lstm.projection_dim, lstm.dim];
  const clip = (x: Value, limit: number) => max(min(x, limit), -limit);

  function runCell(cell: string, x: Value): Value {
    const { data } = weights.get(`${cell}/W_0`)!;
    const [ofInput, ofState] = [data.subarray(0, data.length / 2), data.subarray(data.length / 2)].map(
      (half) => constant({ data: half, shape: [P, 4 * units] }),
    );
    const inputs = add(matmul(reshape(x, [product(L, B), P]), ofInput!), constant(weights.get(`${cell}/B`)!));
    const projection = constant(weights.get(`${cell}/W_P_0`)!);
    const start = [filled([L, B, P], 0), filled([B, P], 0), filled([B, units], 0)];
    return loop(L, start, (step, [outputs, state, memory]) => {
      const own = reshape(takeRows(reshape(inputs, [L, B, 4 * units]), step), [B, 4 * units]);
      const gates = add(own, matmul(state!, ofState!));
      const [input, candidate, forget, output] = [0, 1, 2, 3].map((i) => slice(gates, 1, i * units, units));
      // TensorFlow adds 1 to the forget gate, and leaves that out of the bias.
      const kept = mul(sigmoid(add(forget!, 1)), memory!);
      const nextMemory = clip(add(kept, mul(sigmoid(input!), tanh(candidate!))), lstm.cell_clip);
      const next = clip(matmul(mul(sigmoid(output!), tanh(nextMemory)), projection), lstm.proj_clip);
      return [add(outputs!, placeRows(reshape(next, [1, B, P]), step, L)), next, nextMemory];
    })[0]!;
  }

  const layers = [runCell(cellName(direction, 0), words)];
  while (layers.length < lstm.n_layers)
    layers.push(add(layers.at(-1)!, runCell(cellName(direction, layers.length), layers.at(-1)!)));
  return layers;
}
