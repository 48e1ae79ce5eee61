import { expect, it } from 'vitest';
import { sampleThreads } from './sample.ts';
import { forestOf } from './testing/forests.ts';

/** Thirty threads of two items each. */
function threads(opening: (n: number) => string, id = (n: number) => `${n}`) {
  return forestOf(
    Array.from({ length: 30 }, (_, n) => [
      { id: id(n), text: opening(n) },
      { id: `${id(n)}a`, parent: id(n), text: `a${n}`, label: 'yes' },
      { id: `${id(n)}b`, parent: id(n), text: `b${n}`, label: 'no' },
    ]).flat(),
  );
}

it('takes nested samples of whole threads, of at least the share', () => {
  const forest = threads((n) => `claim ${n}`);
  const samples = [0.001, 0.1, 0.51, 1].map((share) => sampleThreads(forest, share));
  expect(samples.map(({ items }) => items.length)).toEqual([2, 6, 32, 60]);
  expect(samples.map(({ messages }) => messages.length)).toEqual([3, 9, 48, 90]);
  samples
    .slice(1)
    .forEach(({ items }, i) => expect(items).toEqual(expect.arrayContaining(samples[i]!.items)));
});

it.each([(n: number) => `claim ${n}`, () => '[deleted]'])('samples by text, not by id', (opening) => {
  const [first, second] = [threads(opening), threads(opening, (n) => `x${99 - n}`)].map((forest) =>
    sampleThreads(forest, 0.2).messages.map(({ text }) => text),
  );
  expect(first).toHaveLength(18);
  expect(second).toEqual(first);
});
