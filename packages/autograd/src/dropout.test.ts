import { expect, test } from 'vitest';
import { filled } from './arithmetic.ts';
import { seededDropout } from './dropout.ts';
import { openSession } from './session.ts';
import { integers } from './value.ts';

const WIDTH = 64;
const KEYS = Array.from({ length: 2000 }, (_, i) => 2 ** 32 - 1 - i);

async function masks({ seed = 1, site = 'a', keys = KEYS }): Promise<string[]> {
  const y = seededDropout(seed, WIDTH)(filled([keys.length, WIDTH], 1), 0.25, site, integers(keys));
  const [{ data }] = (await (await openSession([], [y], { device: 'cpu' })).run([])) as [
    { data: Float32Array; shape: number[] },
  ];
  expect(new Set(data)).toEqual(new Set([0, Math.fround(4 / 3)]));
  return keys.map((_, row) =>
    data
      .subarray(row * WIDTH, (row + 1) * WIDTH)
      .map(Math.sign)
      .join(''),
  );
}

const shareEqual = (a: string[], b: string[]) => a.filter((mask, i) => mask === b[i]).length / a.length;

test('entries are dropped at the rate asked for', async () => {
  const all = (await masks({})).join('');
  expect(all.replaceAll('1', '').length / all.length).toBeCloseTo(0.25, 2);
});

test("a mask follows its row's key, wherever the row lies", async () => {
  expect(await masks({ keys: KEYS.toReversed() })).toEqual((await masks({})).toReversed());
});

test('neighbouring keys, other sites and other seeds get other masks', async () => {
  const base = await masks({});
  expect(shareEqual(base, base.slice(1))).toBeLessThan(0.005);
  expect(shareEqual(base, await masks({ site: 'b' }))).toBeLessThan(0.005);
  expect(shareEqual(base, await masks({ seed: 2 }))).toBe(0);
});
