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
import { scalar, type Value } from './value.ts';
import { lookUpWeights, weightInputs, type WeightLookup, type Weights } from './weights.ts';

const PARTS = ['weight', 'first', 'second'] as const;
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

/** All that training needs to go on. */
export interface TrainerState {
  weight: Weights;
  /** AdamW's moments. */
  first: Weights;
  second: Weights;
  stepsTaken: number;
  /** What the steps so far would have multiplied a weight by, had it never had a gradient. */
  decay: number;
}

export function untrained(weight: Weights): TrainerState {
  const zeros = new Map(
    Array.from(weight, ([name, { data, shape }]) => [name, { data: new Float32Array(data.length), shape }]),
  );
  return { weight, first: zeros, second: zeros, stepsTaken: 0, decay: 1 };
}

export interface Trainer<Field extends string> {
  /** Takes the steps in one call. How steps are grouped into calls does not affect the result. */
  run: (steps: readonly Step<Field>[]) => Promise<{ loss: number; gradientNorm: number }[]>;
  /** Later steps do not change its arrays. */
  state: () => TrainerState;
  release: () => Promise<void>;
}

export async function createTrainer<Field extends string>(
  initial: TrainerState,
  objective: Objective<Field>,
  options: SessionOptions,
): Promise<Trainer<Field>> {
  const names = [...initial.weight.keys()];
  const steps = ragged(STEP_FIELDS);
  const microBatches = ragged(objective.fields);
  const stateInputs = PARTS.flatMap(() => weightInputs(initial.weight));
  const noRecords = filled([steps.count, 2], 0);

  const outputs = loop(steps.count, [noRecords, ...stateInputs], (stepIndex, [records, ...state]) => {
    const step = steps.at(stepIndex);
    const weights = state.slice(0, names.length);
    const lookUp = lookUpWeights(names, weights);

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
      ...PARTS.flatMap((part) => slots.map((slot) => slot[part])),
    ];
  });
  const session = await openSession(
    [...stateInputs, ...steps.inputs, ...microBatches.inputs],
    outputs,
    options,
  );

  let { stepsTaken, decay } = initial;
  let state = PARTS.flatMap((part) => names.map((name) => initial[part].get(name)!));
  const partOf = (part: number) => new Map(names.map((name, i) => [name, state[part * names.length + i]!]));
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
    state: () => ({ weight: partOf(0), first: partOf(1), second: partOf(2), stepsTaken, decay }),
    release: session.release,
  };
}

/** Each call leaves a whole copy of the state behind, in buffers that V8 is in no hurry to free. */
function garbageCollector(): () => void {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as () => void;
}
