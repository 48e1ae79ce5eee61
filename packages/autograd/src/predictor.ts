import { filled, range } from './arithmetic.ts';
import { loop } from './loop.ts';
import { add, placeRows, reshape } from './ops.ts';
import { type Fields, type Lists, listTensor, ragged } from './ragged.ts';
import { fusedGelu } from './rewrites.ts';
import { openSession, type SessionOptions } from './session.ts';
import { input, type Tensor, type Value } from './value.ts';
import { lookUpWeights, weightInputs, type WeightLookup, type Weights } from './weights.ts';

export interface Predictor<Field extends string> {
  /** The rows of all the micro-batches, in order, from one call. `rows` says how many each gives. */
  run: (weights: Weights, microBatches: readonly { lists: Lists<Field>; rows: number }[]) => Promise<Tensor>;
  release: () => Promise<void>;
}

/** `forward` gives a matrix of `width` columns. `like` gives the names and shapes of the weights. */
export async function createPredictor<Field extends string>(
  like: Weights,
  model: {
    fields: Fields<Field>;
    width: number;
    forward: (weight: WeightLookup, microBatch: Record<Field, Value>) => Value;
  },
  options: SessionOptions,
): Promise<Predictor<Field>> {
  const names = [...like.keys()];
  const weights = weightInputs(like);
  const microBatches = ragged(model.fields);
  const places = ragged({ start: 'int64' });
  const height = input('int64', [1]);

  const outputs = loop(microBatches.count, [filled([height, model.width], 0)], (index, [all]) => {
    const rows = model.forward(lookUpWeights(names, weights), microBatches.at(index));
    const at = add(range(rows.shape[0]!), reshape(places.at(index).start, []));
    return [add(all!, placeRows(rows, at, height))];
  });
  const session = await openSession(
    [...weights, ...microBatches.inputs, ...places.inputs, height],
    outputs,
    options,
    { rewrites: [fusedGelu] },
  );

  return {
    async run(current, batch) {
      let total = 0;
      const starts = batch.map(({ rows }) => ({ start: [(total += rows) - rows] }));
      const [all] = await session.run([
        ...names.map((name) => current.get(name)!),
        ...microBatches.feed(batch.map(({ lists }) => lists)),
        ...places.feed(starts),
        listTensor('int64', [total]),
      ]);
      return all!;
    },
    release: session.release,
  };
}
