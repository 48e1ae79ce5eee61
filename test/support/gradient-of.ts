import {
  gradients,
  lookUpWeights,
  loop,
  openSession,
  ragged,
  type SessionOptions,
  weightInputs,
  type Weights,
  withFrozen,
} from '@threadwise/autograd';
import type { EncoderModel } from '@threadwise/contracts';
import { batchLoss, divideFrozen, isOfHead, LABELLED_FIELDS, packBatch, targetsOf } from '@threadwise/models';

/** The gradient of a batch's weighted mean loss, without dropout. */
export async function gradientOf(
  { model, weights, frozen = new Map() }: { model: EncoderModel; weights: Weights; frozen?: Weights },
  items: { tokens: Int32Array; label: string; weight: number }[],
  options: SessionOptions,
): Promise<Weights> {
  const { constants, given } = divideFrozen(frozen, options.device);
  const all = new Map([...weights, ...given]);
  const [inputs, batch] = [weightInputs(all), ragged(LABELLED_FIELDS)];
  const weight = withFrozen(lookUpWeights(all.keys(), inputs), constants);
  const trained = inputs.slice(0, weights.size);
  // In a loop, as in training. Outside one, the runtime keeps on the host what it can compute from the inputs there.
  const outputs = loop(batch.count, trained, (index) =>
    gradients(batchLoss(model, weight, batch.at(index)), trained),
  );
  const session = await openSession([...inputs, ...batch.inputs], outputs, options);
  const targets = items.map(({ label }) => targetsOf(model.space, label, { alpha: 0, secondAlpha: null }));
  const total = items.reduce((all, { weight }) => all + weight, 0);
  const lists = {
    ...packBatch(items.map(({ tokens }) => tokens)),
    truth: targets.flatMap(({ truth }) => truth),
    negatives: targets.flatMap(({ negatives }) => negatives),
    share: items.map(({ weight }) => weight / total),
  };
  const found = await session.run([...all.values(), ...batch.feed([lists])]).finally(session.release);
  return new Map(Array.from(weights.keys(), (name, i) => [name, found[i]!]));
}

/** Between two gradients, over all that is not the head. */
export function cosineOf(a: Weights, b: Weights): number {
  let [ab, aa, bb] = [0, 0, 0];
  for (const [name, { data }] of a) {
    if (isOfHead(name)) continue;
    b.get(name)!.data.forEach((y, i) => ([ab, aa, bb] = [ab + data[i]! * y, aa + data[i]! ** 2, bb + y * y]));
  }
  return ab / Math.sqrt(aa * bb);
}
