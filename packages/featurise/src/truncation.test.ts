import { createRandom } from '@threadwise/random';
import { expect, it } from 'vitest';
import { dropClaims, shorten } from './truncation.ts';

it('shortens as taking one token at a time from the earliest longest text does', () => {
  const random = createRandom('shorten');
  for (let round = 0; round < 2000; round++) {
    const lengths = Array.from({ length: 1 + random.below(3) }, () => random.below(12));
    const room = random.below(30);
    const expected = [...lengths];
    while (expected.reduce((a, b) => a + b) > room) expected[expected.indexOf(Math.max(...expected))]!--;
    expect(shorten(lengths, room)).toEqual(expected);
  }
});

it('reads a chain no further than fits', () => {
  let read = 0;
  function* deep() {
    while (read < 10_000) yield { fixed: 1, length: 9, place: ++read };
  }
  const kept = dropClaims({ fixed: 1, length: 9, place: 0 }, deep(), 50);
  expect(kept.map(({ place }) => place)).toEqual([0, 4, 3, 2, 1]);
  expect(read).toBe(5);
});
