import type { EncoderModel } from '@threadwise/contracts';
import { readSafetensors } from '@threadwise/models';
import { expect } from 'vitest';

export interface ReferenceRun {
  output: EncoderModel['output'];
  pooling: EncoderModel['pooling'];
  classWeights: number[];
  learningRate: number;
  weightDecay: number;
  clipNorm: number;
  batches: { tokens: number[]; target: number }[][];
  logits: number[][];
  losses: number[];
}

export type Numbers = ArrayLike<number> & Iterable<number>;

const norm = (values: Iterable<number>) => Math.sqrt([...values].reduce((total, x) => total + x * x, 0));

export const errors = (found: Numbers, expected: Numbers) =>
  Array.from(expected, (x, i) => Math.abs(x - found[i]!));

export const relativeError = (found: Numbers, expected: Numbers) =>
  norm(errors(found, expected)) / norm(expected);

/** Most references leave out the head's two large layers. */
export async function expectTensors(
  found: ReadonlyMap<string, { data: Numbers }>,
  path: string,
): Promise<void> {
  const expected = await readSafetensors(path);
  const names = [...found.keys()].filter((name) => expected.has(name) || !/^head\.[01]/.test(name));
  expect(names.sort()).toEqual([...expected.keys()].sort());
  for (const [name, { data }] of expected) {
    expect(found.get(name)!.data.length, name).toBe(data.length);
    // Adding one vector to every key leaves attention as it is, so that gradient is rounding noise alone.
    if (/\.(key|k|k_lin)\.bias$/.test(name))
      expect(Math.max(...errors(found.get(name)!.data, data)), name).toBeLessThan(1e-5);
    else expect(relativeError(found.get(name)!.data, data), name).toBeLessThan(1e-4);
  }
}
