import type { Device } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { describe, expect, test } from 'vitest';
import { erf } from './arithmetic.ts';
import { attention, attentionGrid } from './attention.ts';
import { usableDevices } from './device.ts';
import { RULES } from './gradient-rules.ts';
import { gradients } from './gradients.ts';
import * as ops from './ops.ts';
import { openSession } from './session.ts';
import { constant, input, integers, type Primitives, type Tensor, type Value } from './value.ts';

type Case = [shapes: number[][], f: (a: Value, b: Value, c: Value, d: Value) => Value];

const broadcasts = (f: (a: Value, b: Value) => Value): Case[] =>
  [[3, 4], [4], [1, 4], [3, 1], [], [2, 1, 4]].map((shape) => [[[3, 4], shape], f]);

const transposes = (batch: number[]): Case[] =>
  [false, true].flatMap((transposeA) =>
    [false, true].map((transposeB): Case => [
      [batch.concat(transposeA ? [4, 3] : [3, 4]), batch.concat(transposeB ? [5, 4] : [4, 5])],
      (a, b) => ops.matmul(a, b, { transposeA, transposeB, scale: 0.7 }),
    ]),
  );

const floats = (values: number[]) => constant({ data: Float32Array.from(values), shape: [values.length] });

/** Sequences of two and of three tokens, with two heads. */
const attendToTwo = (drop: (x: Value) => Value) => (q: Value, k: Value, v: Value, bias?: Value) => {
  const batch = {
    first: integers([0, 2]),
    sequence: integers([0, 0, 1, 1, 1]),
    position: integers([0, 1, 0, 1, 2]),
    positions: integers([0, 1, 2]),
    padding: floats([0, 0, -1e9, 0, 0, 0]),
  };
  return attention(q, k, v, attentionGrid(batch, 2), drop, bias && { bias, scale: 0.4 });
};

const TOKENS = [5, 6];
const MATRIX = [4, 5];
const CASES: Record<keyof Primitives, Case[]> = {
  add: broadcasts(ops.add),
  mul: [...broadcasts(ops.mul), [[MATRIX], (x) => ops.mul(x, x)]],
  sum: [
    [[MATRIX], ops.sum],
    [[[2, 3, 4]], ops.rowSums],
  ],
  transpose: [
    [[[2, 3, 4]], ops.swapAxes],
    [[[2, 3, 4]], (x) => ops.transpose(x, [2, 0, 1])],
  ],
  narrow: [
    [[MATRIX], (x) => ops.narrow(x, 0, 0, 3)],
    [[[2, 5, 3]], (x) => ops.narrow(x, 1, 1, 2)],
  ],
  swapHalves: [[[[2, 3, 4]], ops.swapHalves]],
  reshape: [[[MATRIX], (x) => ops.reshape(x, [2, 10])]],
  linear: [[[MATRIX, [3, 5], [3]], ops.linear]],
  adaptedLinear: [
    [
      [MATRIX, [2, 5], [3, 2]],
      (x, down, up) =>
        ops.adaptedLinear(
          x,
          ops.reshape(floats(Array.from({ length: 15 }, (_, i) => Math.sin(i))), [3, 5]),
          floats([1, 0, -1]),
          down,
          up,
        ),
    ],
  ],
  matmul: [...transposes([]), ...transposes([2, 3])],
  takeRows: [[[MATRIX], (x) => ops.takeRows(x, integers([3, 0]))]],
  placeRows: [[[MATRIX], (x) => ops.placeRows(x, integers([6, 0, 2, 3]), 7)]],
  lookUpRows: [[[MATRIX], (x) => ops.lookUpRows(x, integers([2, 0, 2, 2, 3, 0]))]],
  layerNorm: [[[MATRIX, [5], [5]], (x, gain, bias) => ops.layerNorm(x, gain, bias, 1e-5)]],
  attention: [
    [[TOKENS, TOKENS, TOKENS], attendToTwo((x) => x)],
    [[TOKENS, TOKENS, TOKENS, [1, 2, 3, 3]], attendToTwo((x) => x)],
    [[TOKENS, TOKENS, TOKENS], attendToTwo((x) => ops.mul(x, floats([2, 0, 2])))],
  ],
  gelu: [[[MATRIX], ops.gelu]],
  relu: [[[MATRIX], ops.relu]],
  tanh: [[[MATRIX], ops.tanh]],
  exp: [[[MATRIX], ops.exp]],
  sigmoid: [[[MATRIX], ops.sigmoid]],
  softplus: [[[MATRIX], ops.softplus]],
  softmax: [[[[2, 3, 4]], ops.softmax]],
  logSoftmax: [[[MATRIX], ops.logSoftmax]],
};

/** Compares each input's gradient with a central difference along a random direction. */
async function checkGradients(device: Device, [shapes, f]: Case): Promise<void> {
  const random = createRandom('finite differences');
  // Entries keep away from 0, where ReLU has its kink.
  const draw = (shape: readonly number[]): Tensor => ({
    shape,
    data: Float32Array.from(
      { length: shape.reduce((a, b) => a * b, 1) },
      () => (0.1 + random.uniform()) * random.pick([-1, 1]),
    ),
  });
  const inputs = shapes.map((shape) => input('float32', shape));
  const y = f(...(inputs as [Value, Value, Value, Value]));
  const loss = ops.sum(ops.mul(y, constant(draw(y.shape as number[]))));
  const session = await openSession(inputs, [loss, ...gradients(loss, inputs)], {
    device,
    threads: 1,
  });
  const point = shapes.map(draw);
  const [, ...found] = await session.run(point);

  const h = 0.01;
  for (const [i, { data, shape }] of point.entries()) {
    const direction = draw(shape).data;
    const lossAt = async (t: number) => {
      const moved = { shape, data: data.map((value, j) => value + t * direction[j]!) };
      return (await session.run(point.with(i, moved)))[0]!.data[0]!;
    };
    const numeric = ((await lossAt(h)) - (await lossAt(-h))) / (2 * h);
    const analytic = found[i]!.data.reduce((total, value, j) => total + value * direction[j]!, 0);
    expect(found[i]!.shape).toEqual(shape);
    expect(Math.abs(analytic - numeric)).toBeLessThan(1e-3 * Math.hypot(...found[i]!.data));
  }
}

describe.each(await usableDevices())('on %s', (device) => {
  describe.each(Object.keys(RULES) as (keyof Primitives)[])('the gradient of %s', (name) => {
    test.each(CASES[name])('agrees with finite differences for %j', (...testCase) =>
      checkGradients(device, testCase),
    );
  });
});

test('an operation without a rule is named', () => {
  const x = input('float32', [2]);
  expect(() => gradients(ops.sum(erf(x)), [x])).toThrow('No gradient rule for Erf.');
});

test('shapes that do not broadcast are named', () => {
  expect(() => ops.add(input('float32', [2, 3]), input('float32', [2]))).toThrow('[2, 3] and [2]');
});
