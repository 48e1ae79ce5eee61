/**
 * One epoch of an MTL net as a graph. A step is a fraction of a millisecond, so the encoder's trainer, which is sent
 * every batch and clips and accumulates gradients, would be mostly overhead. Here a batch is rows of tables.
 */
import {
  adamwStep,
  add,
  type AnyTensor,
  type Dropout,
  gradients,
  input,
  listInput,
  listTensor,
  lookUpRows,
  lookUpWeights,
  loop,
  mul,
  openSession,
  range,
  reshape,
  type SessionOptions,
  slice,
  stepSizeAt,
  takeRows,
  type Tensor,
  type Value,
} from '@threadwise/autograd';
import type { LabelSpace } from '@threadwise/contracts';
import { columnCount } from '@threadwise/labels';
import { headLoss, type Targets } from '../losses.ts';
import { mtlLogits, mtlShapes } from './net.ts';

/** The batch size and dropout of Ferreira and Vlachos, and Keras's defaults for Adam. */
const BATCH_SIZE = 32;
const DROPOUT = 0.5;
const LEARNING_RATE = 1e-3;
const EPSILON = 1e-7;

/** A row for each training item. */
export interface Tables extends Targets<Tensor> {
  vectors: Tensor;
}

export interface EpochPlan {
  /** Counted from 0. */
  epoch: number;
  order: readonly number[];
  /** The first item's dropout key. The next items' count up from it. */
  firstKey: number;
}

export interface EpochSession {
  /** `state` holds the weights, then Adam's first moments, then its second. Gives the state after the epoch. */
  run: (state: readonly Tensor[], tables: Tables, plan: EpochPlan) => Promise<Tensor[]>;
  release: () => Promise<void>;
}

export async function openEpoch(
  space: LabelSpace,
  width: number,
  dropout: Dropout,
  options: SessionOptions,
): Promise<EpochSession> {
  const shapes = mtlShapes(space, width);
  const state = [0, 1, 2].flatMap(() => Array.from(shapes.values(), (shape) => input('float32', shape)));
  const [order, lengths, firstKey] = [listInput('int64'), listInput('int64'), input('int64', [1])];
  const [shares, stepSizes] = [listInput('float32'), listInput('float32')];
  const table = (columns: number) => input('float32', [order.shape[0]!, columns]);
  const [vectors, truth, negatives] = [table(width), table(columnCount(space)), table(columnCount(space))];

  const outputs = loop(lengths.shape[0]!, state, (step, carried) => {
    const start = mul(step, BATCH_SIZE);
    const rows = slice(order, 0, start, takeRows(lengths, step));
    const keys = add(range(rows.shape[0]!), add(start, firstKey));
    const part = (i: number) => carried.slice(i * shapes.size, (i + 1) * shapes.size);
    const [weights, first, second] = [part(0), part(1), part(2)];

    const z = mtlLogits(lookUpWeights(shapes.keys(), weights), lookUpRows(vectors, rows), (hidden) =>
      dropout(hidden, DROPOUT, 'hidden', keys),
    );
    const targets: Targets<Value> = {
      truth: lookUpRows(truth, rows),
      negatives: lookUpRows(negatives, rows),
    };
    const loss = headLoss({ space, output: 'logits' }, z, targets, takeRows(shares, step));

    const rates = { stepSize: reshape(takeRows(stepSizes, step), []), decay: 1 };
    const slots = gradients(loss, weights).map((gradient, i) =>
      adamwStep({ weight: weights[i]!, first: first[i]!, second: second[i]! }, gradient, rates, EPSILON),
    );
    return (['weight', 'first', 'second'] as const).flatMap((name) => slots.map((slot) => slot[name]));
  });
  const inputs = [...state, vectors, truth, negatives, order, firstKey, lengths, shares, stepSizes];
  const session = await openSession(inputs, outputs, options);
  return {
    run: (current, tables, plan) =>
      session.run([...current, tables.vectors, tables.truth, tables.negatives, ...planTensors(plan)]),
    release: session.release,
  };
}

function planTensors({ epoch, order, firstKey }: EpochPlan): AnyTensor[] {
  const steps = Math.ceil(order.length / BATCH_SIZE);
  const lengths = Array.from({ length: steps }, (_, i) =>
    Math.min(BATCH_SIZE, order.length - i * BATCH_SIZE),
  );
  const shares = lengths.map((length) => 1 / length);
  const stepSizes = lengths.map((_, i) => stepSizeAt(epoch * steps + i + 1, LEARNING_RATE));
  return [
    ...[order, [firstKey], lengths].map((list) => listTensor('int64', list)),
    ...[shares, stepSizes].map((list) => listTensor('float32', list)),
  ];
}
