/** Holds the state of training between calls to the graph of `training-graph.ts`. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { decayFactor, stepSizeAt } from './adamw.ts';
import { FIRST_SCALE, type LossScale } from './loss-scale.ts';
import { providerOf } from './providers.ts';
import { type Lists, listTensor, offsetsOf } from './ragged.ts';
import { openSession, type SessionOptions } from './session.ts';
import { planStacks, stackTensors, unstackTensors } from './stacks.ts';
import { type Objective, STATE_PARTS, trainingGraph } from './training-graph.ts';
import type { Weights } from './weights.ts';

export interface Step<Field extends string> {
  learningRate: number;
  microBatches: Lists<Field>[];
}

export interface StepRecord {
  loss: number;
  gradientNorm: number;
  /** In fp16 the gradient overflowed, and the step changed only the loss scale. */
  skipped: boolean;
}

export interface TrainerCounters extends LossScale<number> {
  stepsTaken: number;
  /** Those of them that were skipped. */
  stepsSkipped: number;
  /** What the steps so far would have multiplied a weight by, had it never had a gradient. */
  decay: number;
}

/** All that training needs to go on. */
export interface TrainerState {
  weight: Weights;
  /** AdamW's moments. */
  first: Weights;
  second: Weights;
  counters: TrainerCounters;
}

export function untrained(weight: Weights): TrainerState {
  const zeros = new Map(
    Array.from(weight, ([name, { data, shape }]) => [name, { data: new Float32Array(data.length), shape }]),
  );
  const counters = { stepsTaken: 0, stepsSkipped: 0, decay: 1, scale: FIRST_SCALE, cleanSteps: 0 };
  return { weight, first: zeros, second: zeros, counters };
}

export interface Trainer<Field extends string> {
  /** Takes the steps in one call; how they are grouped does not affect the result. A failed call changes nothing. */
  run: (steps: readonly Step<Field>[]) => Promise<StepRecord[]>;
  /** Later steps do not change it. */
  state: () => TrainerState;
  release: () => Promise<void>;
}

/** `state` is replaced after every call, so that the initial state's arrays can be freed. */
export async function createTrainer<Field extends string>(
  state: TrainerState,
  objective: Objective<Field>,
  options: SessionOptions,
): Promise<Trainer<Field>> {
  const names = [...state.weight.keys()];
  const scaled = options.precision === 'fp16';
  const stacks = planStacks(
    state.weight,
    objective.rateOf ?? (() => 1),
    providerOf(options.device).stackEntries,
  );
  const graph = trainingGraph(stacks, objective, scaled);
  let stacked = STATE_PARTS.flatMap((part) => stacks.map((stack) => stackTensors(stack, state[part])));
  // Without the arena, the copies of the state that a call returns take the memory that its steps have freed.
  const session = await openSession(graph.inputs, graph.outputs, options, { arena: false });
  const collectGarbage = garbageCollector();
  const decayOf = ({ learningRate }: Step<Field>) => decayFactor(learningRate, objective.weightDecay);

  function feed(steps: readonly Step<Field>[]) {
    const { stepsTaken, stepsSkipped, scale, cleanSteps } = state.counters;
    const starts = offsetsOf(steps.map(({ microBatches }) => microBatches));
    const corrections = steps.map((_, i) => stepSizeAt(stepsTaken - stepsSkipped + i + 1, 1));
    return [
      ...(objective.given?.values() ?? []),
      ...[scale, cleanSteps].map((value) => ({ data: Float32Array.of(value), shape: [] })),
      ...stacked,
      listTensor('float32', corrections),
      ...graph.steps.feed(
        steps.map((step, i) => ({
          learningRate: [step.learningRate],
          decay: [decayOf(step)],
          start: [starts[i]!],
          length: [step.microBatches.length],
        })),
      ),
      ...graph.microBatches.feed(steps.flatMap(({ microBatches }) => microBatches)),
    ];
  }

  return {
    async run(steps) {
      collectGarbage();
      const [table, scale, cleanSteps, ...tensors] = await session.run(feed(steps));
      const records = steps.map((_, i) => {
        const gradientNorm = table!.data[2 * i + 1]!;
        return { loss: table!.data[2 * i]!, gradientNorm, skipped: scaled && !Number.isFinite(gradientNorm) };
      });
      const applied = steps.filter((_, i) => !records[i]!.skipped);
      const counters = {
        stepsTaken: state.counters.stepsTaken + steps.length,
        stepsSkipped: state.counters.stepsSkipped + steps.length - applied.length,
        decay: applied.reduce((decay, step) => decay * decayOf(step), state.counters.decay),
        scale: scale!.data[0]!,
        cleanSteps: cleanSteps!.data[0]!,
      };
      const part = (p: number) => {
        const found = new Map(
          stacks.flatMap((stack, i) => unstackTensors(stack, tensors[p * stacks.length + i]!)),
        );
        return new Map(names.map((name) => [name, found.get(name)!]));
      };
      stacked = tensors;
      state = { weight: part(0), first: part(1), second: part(2), counters };
      return records;
    },
    state: () => state,
    release: session.release,
  };
}

/** Each call leaves a whole copy of the state behind, in buffers that V8 is in no hurry to free. */
function garbageCollector(): () => void {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as () => void;
}
