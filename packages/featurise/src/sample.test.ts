import type { Forest } from '@threadwise/contracts';
import { textAt } from '@threadwise/tables';
import { expect, it } from 'vitest';
import { packForest } from './packed-forest.ts';
import { sampleThreads } from './sample.ts';
import { forestOf } from '../../../test/support/forests.ts';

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

/** The texts of the sample's items. */
function sample(forest: Forest, share: number): string[] {
  const { messages, items } = sampleThreads(packForest(forest), share);
  return Array.from(items.message, (message, row) => {
    expect(textAt(items.id, row)).toBe(textAt(messages.id, message));
    const text = textAt(messages.text, message);
    expect(textAt(items.label, row)).toBe(text.startsWith('a') ? 'yes' : 'no');
    return text;
  });
}

it('takes nested samples of whole threads, of at least the share', () => {
  const forest = threads((n) => `claim ${n}`);
  const samples = [0.001, 0.1, 0.51, 1].map((share) => sample(forest, share));
  expect(samples.map((texts) => texts.length)).toEqual([2, 6, 32, 60]);
  expect(samples.map((texts) => new Set(texts.map((text) => text.slice(1))).size)).toEqual([1, 3, 16, 30]);
  samples.slice(1).forEach((texts, i) => expect(texts).toEqual(expect.arrayContaining(samples[i]!)));
});

it.each([(n: number) => `claim ${n}`, () => '[deleted]'])('samples by text, not by id', (opening) => {
  const first = sample(threads(opening), 0.2);
  expect(first).toHaveLength(12);
  expect(
    sample(
      threads(opening, (n) => `x${99 - n}`),
      0.2,
    ),
  ).toEqual(first);
});
