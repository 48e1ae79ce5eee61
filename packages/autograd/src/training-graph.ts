/**
 * Training as one ONNX graph: a loop over steps, which carries the weights and AdamW's moments, around a loop
 * over each step's micro-batches, which sums their gradients. The Node binding copies every output and cannot
 * keep tensors on a GPU, so the state stays on the device only within a call.
 */
import { adamwStep, clipByNorm } from './adamw.ts';
import { cast, concat, filled, toFloat, where } from './arithmetic.ts';
import { gradients } from './gradients.ts';
import { loop } from './loop.ts';
import { isFinite, nextScale } from './loss-scale.ts';
import { add, mul, placeRows, reshape, takeRows } from './ops.ts';
import { type Fields, ragged } from './ragged.ts';
import { type Stack, stackValues, unstackValues } from './stacks.ts';
import { input, listInput, scalar, type Tensor, type Value } from './value.ts';
import { lookUpWeights, weightInputs, type WeightLookup, type Weights } from './weights.ts';

export const STATE_PARTS = ['weight', 'first', 'second'] as const;

/** `start` and `length` say which micro-batches are the step's. */
const STEP_FIELDS = { learningRate: 'float32', decay: 'float32', start: 'int64', length: 'int64' } as const;

export interface Objective<Field extends string> {
  /** What a micro-batch consists of. */
  fields: Fields<Field>;
  /** A micro-batch's share of its step's loss. The shares are summed, not averaged. */
  loss: (weight: WeightLookup, microBatch: Record<Field, Value>) => Value;
  /** Weights that do not train, and are too large to be copied into the graph. */
  given?: Weights;
  /** A weight's learning rate, as a multiple of the step's; 1 when absent. */
  rateOf?: (name: string) => number;
  clipNorm: number;
  weightDecay: number;
}

/**
 * The state is the loss scale, its clean steps, and then each of STATE_PARTS for every stack of weights.
 *
 *   inputs   the given weights, the state, AdamW's bias correction for each coming update, the steps, their micro-batches
 *   outputs  [steps, 2] of loss and gradient norm, and the new state
 *
 * Unless `scaled`, the loss scale passes through unused and no step is skipped.
 */
export function trainingGraph<Field extends string>(
  stacks: readonly Stack[],
  objective: Objective<Field>,
  scaled: boolean,
) {
  const names = stacks.flatMap(({ members }) => members.map(({ name }) => name));
  const { given = new Map<string, Tensor>() } = objective;
  const fixed = weightInputs(given);
  const steps = ragged(STEP_FIELDS);
  const microBatches = ragged(objective.fields);
  const corrections = listInput('float32');
  const state = [
    input('float32', []),
    input('float32', []),
    ...STATE_PARTS.flatMap(() => stacks.map(({ shape }) => input('float32', shape))),
  ];

  function takeStep(stepIndex: Value, carried: Value[]): Value[] {
    const [updates, records, scale, cleanSteps, ...tensors] = carried as [
      Value,
      Value,
      Value,
      Value,
      ...Value[],
    ];
    const step = steps.at(stepIndex);
    const weights = stacks.map((stack, i) => unstackValues(stack, tensors[i]!));

    const zeros = [scalar(0), ...stacks.map(({ shape }) => filled(shape, 0))];
    const [loss, ...summed] = loop(reshape(step.length, [1]), zeros, (index, sums) => {
      const share = objective.loss(
        lookUpWeights([...names, ...given.keys()], [...weights.flat(), ...fixed]),
        microBatches.at(add(index, step.start)),
      );
      const found = gradients(scaled ? mul(share, scale) : share, weights.flat());
      const terms = [
        share,
        ...stacks.map((stack) => stackValues(stack, found.splice(0, stack.members.length))),
      ];
      return terms.map((term, i) => add(sums[i]!, term));
    });

    const { clipped, norm } = clipByNorm(summed, objective.clipNorm, scaled ? scale : scalar(1));
    const correction = takeRows(corrections, cast(updates, 'int64'));
    const rates = {
      stepSize: reshape(mul(step.learningRate, correction), []),
      decay: reshape(step.decay, []),
    };
    const slots = stacks.map(({ rate: factor }, i) => {
      const [weight, first, second] = STATE_PARTS.map((_, part) => tensors[part * stacks.length + i]!);
      const slot = { weight: weight!, first: first!, second: second! };
      const own = { stepSize: mul(rates.stepSize, factor), decay: add(mul(add(rates.decay, -1), factor), 1) };
      return adamwStep(slot, clipped[i]!, factor === 1 ? rates : own);
    });
    const updated = STATE_PARTS.flatMap((part) => slots.map((slot) => slot[part]));
    const record = reshape(concat([reshape(loss!, [1]), reshape(norm, [1])], 2), [1, 2]);
    const recorded = add(records, placeRows(record, stepIndex, steps.count));
    if (!scaled) return [add(updates, 1), recorded, scale, cleanSteps, ...updated];

    const clean = isFinite(norm);
    const next = nextScale({ scale, cleanSteps }, clean);
    const kept = updated.map((tensor, i) => where(clean, tensor, tensors[i]!));
    return [add(updates, toFloat(clean)), recorded, next.scale, next.cleanSteps, ...kept];
  }

  const [, ...outputs] = loop(steps.count, [filled([1], 0), filled([steps.count, 2], 0), ...state], takeStep);
  return {
    inputs: [...fixed, ...state, corrections, ...steps.inputs, ...microBatches.inputs],
    outputs,
    steps,
    microBatches,
  };
}
