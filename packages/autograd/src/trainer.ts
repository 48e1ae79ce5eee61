/**
 * Training as one ONNX graph: a loop over steps, which carries the weights and AdamW's moments, around a loop
 * over each step's micro-batches, which sums their gradients. The Node binding copies every output and cannot
 * keep tensors on a GPU, so the more steps a call, the less the state's round trip costs.
 */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { adamwStep, clipByNorm, coefficients } from './adamw.ts';
import { concat, filled } from './arithmetic.ts';
import { gradients } from './gradients.ts';
import { loop } from './loop.ts';
import { add, placeRows, reshape } from './ops.ts';
import { type Fields, type Lists, offsetsOf, ragged } from './ragged.ts';
import { openSession, type SessionOptions } from './session.ts';
import { scalar, type Tensor, type Value } from './value.ts';
import { lookUpWeights, weightInputs, type WeightLookup, type Weights } from './weights.ts';

const STEP_FIELDS = { stepSize: 'float32', decay: 'float32', start: 'int64', length: 'int64' } as const;

export interface Objective<Field extends string> {
  /** What a micro-batch consists of. */
  fields: Fields<Field>;
  /** A micro-batch's share of its step's loss. The shares are summed, not averaged. */
  loss: (weight: WeightLookup, microBatch: Record<Field, Value>) => Value;
  clipNorm: number;
  weightDecay: number;
}

export interface Step<Field extends string> {
  learningRate: number;
  microBatches: Lists<Field>[];
}

export interface Trainer<Field extends string> {
  /** Takes the steps in one call. How steps are grouped into calls does not affect the result. */
  run: (steps: readonly Step<Field>[]) => Promise<{ loss: number; gradientNorm: number }[]>;
  /** The current weights. Later steps do not change the arrays. */
  weights: () => Weights;
  /** What the steps so far would have multiplied a weight by, had it never had a gradient. */
  decaySoFar: () => number;
  release: () => Promise<void>;
}

export async function createTrainer<Field extends string>(
  initial: Weights,
  objective: Objective<Field>,
  options: SessionOptions,
): Promise<Trainer<Field>> {
  const names = [...initial.keys()];
  const steps = ragged(STEP_FIELDS);
  const microBatches = ragged(objective.fields);
  const stateInputs = [...weightInputs(initial), ...weightInputs(initial), ...weightInputs(initial)];
  const noRecords = filled([steps.count, 2], 0);

  const outputs = loop(steps.count, [noRecords, ...stateInputs], (stepIndex, [records, ...state]) => {
    const step = steps.at(stepIndex);
    const weights = state.slice(0, names.length);
    const lookUp = lookUpWeights(initial, weights);

    const zeros = [scalar(0), ...weights.map(({ shape }) => filled(shape, 0))];
    const [loss, ...summed] = loop(reshape(step.length, [1]), zeros, (index, sums) => {
      const share = objective.loss(lookUp, microBatches.at(add(index, step.start)));
      return [share, ...gradients(share, weights)].map((term, i) => add(sums[i]!, term));
    });

    const { clipped, norm } = clipByNorm(summed, objective.clipNorm);
    const rates = { stepSize: reshape(step.stepSize, []), decay: reshape(step.decay, []) };
    const slots = weights.map((weight, i) => {
      const slot = { weight, first: state[names.length + i]!, second: state[2 * names.length + i]! };
      return adamwStep(slot, clipped[i]!, rates);
    });
    const record = reshape(concat([reshape(loss!, [1]), reshape(norm, [1])], 2), [1, 2]);
    return [
      add(records!, placeRows(record, stepIndex, steps.count)),
      ...(['weight', 'first', 'second'] as const).flatMap((part) => slots.map((slot) => slot[part])),
    ];
  });
  const session = await openSession(
    [...stateInputs, ...steps.inputs, ...microBatches.inputs],
    outputs,
    options,
  );

  const zeroed = [...initial.values()].map(({ data, shape }) => ({
    data: new Float32Array(data.length),
    shape,
  }));
  let state: Tensor[] = [...initial.values(), ...zeroed, ...zeroed];
  let stepsTaken = 0;
  let decay = 1;
  const collectGarbage = garbageCollector();

  return {
    async run(batch) {
      const starts = offsetsOf(batch.map((step) => step.microBatches));
      const stepLists = batch.map((step, i) => {
        const rates = coefficients(++stepsTaken, step.learningRate, objective.weightDecay);
        decay *= rates.decay;
        const length = step.microBatches.length;
        return { stepSize: [rates.stepSize], decay: [rates.decay], start: [starts[i]!], length: [length] };
      });
      collectGarbage();
      const [records, ...next] = await session.run([
        ...state,
        ...steps.feed(stepLists),
        ...microBatches.feed(batch.flatMap((step) => step.microBatches)),
      ]);
      state = next;
      return batch.map((_, i) => ({ loss: records!.data[2 * i]!, gradientNorm: records!.data[2 * i + 1]! }));
    },
    weights: () => new Map(names.map((name, i) => [name, state[i]!])),
    decaySoFar: () => decay,
    release: session.release,
  };
}

/** Each call leaves a whole copy of the state behind, in buffers that V8 is in no hurry to free. */
function garbageCollector(): () => void {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as () => void;
}
