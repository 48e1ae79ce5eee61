/**
 * A GPU takes about as long to start a kernel as to update a whole matrix. So there, weights with rows of one shape
 * and with one learning rate lie on top of each other, and clipping and AdamW see a handful of tensors. One flat list
 * would be slower: to join tensors, CUDA's provider makes a table on the host with an entry for each row.
 */
import { concat, slice } from './arithmetic.ts';
import type { Tensor, Value } from './value.ts';
import type { Weights } from './weights.ts';

export interface Stack {
  shape: number[];
  /** Its learning rate, as a multiple of the step's. */
  rate: number;
  members: { name: string; start: number; height: number }[];
}

/** A stack of several weights holds at most `mostEntries` numbers. With 0, each weight stays alone. */
export function planStacks(like: Weights, rateOf: (name: string) => number, mostEntries: number): Stack[] {
  const stacks: Stack[] = [];
  for (const [name, { data, shape }] of like) {
    const [rate, [height = 1, ...row]] = [rateOf(name), shape];
    const fits = (stack: Stack) =>
      stack.rate === rate &&
      stack.shape.slice(1).join() === row.join() &&
      entriesOf(stack.shape) + data.length <= mostEntries;
    const stack = stacks.find(fits) ?? stacks[stacks.push({ shape: [0, ...row], rate, members: [] }) - 1]!;
    stack.members.push({ name, start: stack.shape[0]!, height });
    stack.shape[0]! += height;
  }
  return stacks;
}

export function stackTensors({ shape, members }: Stack, weights: Weights): Tensor {
  if (members.length === 1) return weights.get(members[0]!.name)!;
  const data = new Float32Array(entriesOf(shape));
  for (const { name, start } of members) data.set(weights.get(name)!.data, start * entriesOf(shape.slice(1)));
  return { data, shape };
}

/** Views, not copies. */
export function unstackTensors({ shape: [, ...row], members }: Stack, { data }: Tensor): [string, Tensor][] {
  const width = entriesOf(row);
  return members.map(({ name, start, height }) => [
    name,
    { data: data.subarray(start * width, (start + height) * width), shape: [height, ...row] },
  ]);
}

/** `values` has one for each member. */
export function stackValues({ shape }: Stack, values: readonly Value[]): Value {
  return values.length === 1 ? values[0]! : concat(values, shape[0]!);
}

export function unstackValues({ members }: Stack, stacked: Value): Value[] {
  return members.length === 1
    ? [stacked]
    : members.map(({ start, height }) => slice(stacked, 0, start, height));
}

const entriesOf = (shape: readonly number[]) => shape.reduce((a, b) => a * b, 1);
