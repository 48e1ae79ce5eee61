import { codePoints, countRows, packSequences, packTexts, textAt } from '@threadwise/tables';
import { expect, it } from 'vitest';
import { encodeByWord } from './words.ts';

const TEXTS = ['a b b', '', ' b  a\n b ', 'a b'];

it.each([
  [100, [['a', ' b', '', '  a\n b', ' ']]],
  [
    3,
    [
      ['a', ' b', ''],
      [' b', '  a\n b', ' '],
      ['a', ' b'],
    ],
  ],
])('encodes each word once while it holds under %i', async (maxWords, expected) => {
  const calls: string[][] = [];
  const sequences = await encodeByWord(
    packTexts(TEXTS),
    (packed) => {
      const words = Array.from({ length: countRows(packed) }, (_, row) => textAt(packed, row));
      calls.push(words);
      return Promise.resolve(packSequences(words.map(codePoints)));
    },
    maxWords,
  );
  expect(calls).toEqual(expected);
  expect(sequences).toEqual(packSequences(TEXTS.map(codePoints)));
});
