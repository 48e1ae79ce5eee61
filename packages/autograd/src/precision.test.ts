import { createRandom } from '@threadwise/random';
import { describe, expect, test } from 'vitest';
import { gradients } from './gradients.ts';
import { roundedProducts } from './integer-products.ts';
import { FIRST_SCALE, STEPS_TO_DOUBLE } from './loss-scale.ts';
import { adaptedLinear, gelu, linear, matmul, mul, reshape, sum } from './ops.ts';
import { openSession } from './session.ts';
import { createTrainer, type Step, type TrainerState, untrained } from './trainer.ts';
import { constant, frozen, input, type Tensor } from './value.ts';

const tensor = (shape: number[], values: Iterable<number>): Tensor => ({
  shape,
  data: Float32Array.from(values),
});

describe('fp16', () => {
  const HALF = { device: 'cpu', threads: 1, precision: 'fp16' } as const;

  test('rounds the operands and the result of a product', async () => {
    const [a, b] = [input('float32', [1, 2]), input('float32', [2, 1])];
    const session = await openSession([a, b], [matmul(a, b)], HALF);
    const dot = async (x: number[], y: number[]) =>
      (await session.run([tensor([1, 2], x), tensor([2, 1], y)]))[0]!.data[0];
    // 16 bits hold 11 significant ones, and nothing above 65,504.
    expect(await dot([1 + 2 ** -12, -1], [1, 1])).toBe(0);
    expect(await dot([1, 2 ** -12], [1, 1])).toBe(1);
    expect(await dot([1, 2 ** -10], [1, 1])).toBe(1 + 2 ** -10);
    expect(await dot([256, 0], [256, 0])).toBe(Infinity);
  });

  /** The loss is w · x, so a step's gradient is its x. */
  const trainerFrom = (state: TrainerState) =>
    createTrainer(
      state,
      {
        fields: { x: 'float32' },
        loss: (weight, { x }) => sum(matmul(weight('w'), reshape(x, [1, 1]))),
        clipNorm: 1e9,
        weightDecay: 0.5,
      },
      HALF,
    );
  const start = (counters = {}): TrainerState => {
    const state = untrained(new Map([['w', tensor([1, 1], [1])]]));
    return { ...state, counters: { ...state.counters, scale: 1024, ...counters } };
  };
  const steps = (...xs: number[]): Step<'x'>[] =>
    xs.map((x) => ({ learningRate: 0.01, microBatches: [{ x: [x] }] }));

  test('a step that overflows halves the scale, and changes nothing else', async () => {
    const trainer = await trainerFrom(start());
    const records = await trainer.run(steps(0.5, 128, 0.25));
    expect(records.map(({ skipped }) => skipped)).toEqual([false, true, false]);
    expect(records.map(({ gradientNorm }) => gradientNorm)).toEqual([0.5, Infinity, 0.25]);

    const without = await trainerFrom(start());
    await without.run(steps(0.5, 0.25));
    const { counters, ...tensors } = without.state();
    expect(tensors.weight.get('w')!.data[0]).toBeLessThan(0.98);
    expect(trainer.state()).toEqual({
      ...tensors,
      counters: { decay: counters.decay, stepsTaken: 3, stepsSkipped: 1, scale: 512, cleanSteps: 1 },
    });
  });

  test('a skipped step counts alike wherever a call ends', async () => {
    const [together, apart] = [await trainerFrom(start()), await trainerFrom(start())];
    const all = steps(128, 0.5, 256, 0.25, 0.75);
    await together.run(all);
    for (const step of all) await apart.run([step]);
    expect(apart.state()).toEqual(together.state());
  });

  test('the scale doubles after enough clean steps', async () => {
    const trainer = await trainerFrom(start({ scale: FIRST_SCALE / 4, cleanSteps: STEPS_TO_DOUBLE - 2 }));
    await trainer.run(steps(0.5));
    expect(trainer.state().counters).toMatchObject({
      scale: FIRST_SCALE / 4,
      cleanSteps: STEPS_TO_DOUBLE - 1,
    });
    await trainer.run(steps(0.5));
    expect(trainer.state().counters).toMatchObject({ scale: FIRST_SCALE / 2, cleanSteps: 0 });
  });
});

test('bf16 keeps 8 significant bits, and the range of fp32', async () => {
  const [a, b] = [input('float32', [1, 2]), input('float32', [2, 1])];
  const session = await openSession([a, b], [matmul(a, b)], { device: 'cpu', precision: 'bf16' });
  const dot = async (x: number[], y: number[]) =>
    (await session.run([tensor([1, 2], x), tensor([2, 1], y)]))[0]!.data[0];
  expect(await dot([1 + 2 ** -9, -1], [1, 1])).toBe(0);
  expect(await dot([1, 2 ** -9], [1, 1])).toBe(1);
  expect(await dot([1, 2 ** -7], [1, 1])).toBe(1 + 2 ** -7);
  expect(await dot([2 ** 40, 0], [2 ** 40, 0])).toBe(2 ** 80);
});

test("a device that imitates int8 gives a dense layer the CPU's result", async () => {
  const random = createRandom('imitated int8');
  const draw = (...shape: number[]) =>
    tensor(
      shape,
      Array.from({ length: shape.reduce((a, b) => a * b) }, () => random.normal()),
    );
  const [x, given] = [input('float32', [3, 64]), draw(3, 64)];
  const y = linear(x, frozen(draw(16, 64)), frozen(draw(16)));
  const [real] = await (await openSession([x], [y], { device: 'cpu', precision: 'int8' })).run([given]);
  const [imitated] = await (
    await openSession([x], [y], { device: 'cpu' }, { rewrites: [roundedProducts()] })
  ).run([given]);
  expect(Math.max(...real!.data.map((value, i) => Math.abs(value - imitated!.data[i]!)))).toBeLessThan(1e-4);
});

test('int8 comes near a dense layer, and gives a row the same result whatever rows are beside it', async () => {
  const random = createRandom('int8');
  const draw = (...shape: number[]) =>
    tensor(
      shape,
      Array.from({ length: shape.reduce((a, b) => a * b) }, () => random.normal()),
    );
  const [x, weight, bias] = [draw(3, 64), draw(16, 64), draw(16)];
  const dense = async (precision: 'fp32' | 'int8', rows: Tensor) => {
    const given = input('float32', [3, 64]);
    const session = await openSession([given], [linear(given, frozen(weight), frozen(bias))], {
      device: 'cpu',
      precision,
    });
    return (await session.run([rows]))[0]!.data;
  };
  const [exact, rough] = [await dense('fp32', x), await dense('int8', x)];
  const error = Math.hypot(...rough.map((value, i) => value - exact[i]!)) / Math.hypot(...exact);
  expect(error).toBeGreaterThan(1e-4);
  expect(error).toBeLessThan(0.02);

  // The second row grows a thousandfold, and the third is all zeros.
  const others = tensor(
    [3, 64],
    x.data.map((value, i) => value * [1, 1000, 0][i >> 6]!),
  );
  const beside = await dense('int8', others);
  expect(beside.subarray(0, 16)).toEqual(rough.subarray(0, 16));
  expect(beside.subarray(32)).toEqual(bias.data);
});

test("in int8, the gradients through an adapted layer and GELU come near fp32's", async () => {
  const random = createRandom('int8 backwards');
  const draw = (scale: number, ...shape: number[]) =>
    tensor(
      shape,
      Array.from({ length: shape.reduce((a, b) => a * b) }, () => scale * random.normal()),
    );
  const given = [draw(1, 5, 64), draw(0.1, 2, 64), draw(0.1, 32, 2)];
  const [weight, bias, direction] = [
    frozen(draw(0.2, 32, 64)),
    frozen(draw(1, 32)),
    constant(draw(1, 5, 32)),
  ];
  const [exact, rough] = await Promise.all(
    (['fp32', 'int8'] as const).map(async (precision) => {
      const inputs = given.map(({ shape }) => input('float32', shape));
      const loss = sum(mul(gelu(adaptedLinear(inputs[0]!, weight, bias, inputs[1]!, inputs[2]!)), direction));
      return (await openSession(inputs, gradients(loss, inputs), { device: 'cpu', precision })).run(given);
    }),
  );
  exact!.forEach(({ data }, i) => {
    const error = Math.hypot(...data.map((value, at) => value - rough![i]!.data[at]!)) / Math.hypot(...data);
    expect(error).toBeGreaterThan(1e-4);
    expect(error).toBeLessThan(0.03);
  });
});
