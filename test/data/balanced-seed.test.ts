import { SPLITS } from '@threadwise/contracts';
import { balancedSeed, readData } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { fileWith, readLines } from '../support/data-files.ts';

const HEADER = 'id,parent_id,text,label';
/** 30 threads of one reply, of which three are rare. */
const ROWS = Array.from({ length: 30 }, (_, n) => [
  `${n},,Plan ${n},`,
  `${n}r,${n},Reply,${n < 3 ? 'rare' : 'usual'}`,
]).flat();

async function seedOf(rows: string[], seed = 0) {
  const path = fileWith([HEADER, ...rows].join('\n'));
  return balancedSeed(await readData(await locateData({ path, split: { seed } })));
}

async function countsWith(seed: number) {
  const { splits } = (await readLines([HEADER, ...ROWS], { split: { seed } })).summary;
  return SPLITS.map((split) => splits[split].labels.map(({ items }) => items));
}

test('the seed gives every split each class, in about its share', async () => {
  expect((await countsWith(0)).flat().length).toBeLessThan(6);
  const [train, validation, held] = await countsWith(await seedOf(ROWS));
  expect([train![0], validation![0], held![0]]).toEqual([1, 1, 1]);
  for (const [, usual] of [validation!, held!]) expect([2, 3]).toContain(usual);
});

test('the seed depends neither on the order of the rows nor on the split that they were read with', async () => {
  expect(await seedOf(ROWS.toReversed(), 7)).toBe(await seedOf(ROWS));
});
