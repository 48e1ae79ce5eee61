import { expect, it } from 'vitest';
import { LINGUISTIC_FEATURES, linguisticFeatures } from './linguistic-features.ts';

it('counts words, punctuation and characters', () => {
  const tokens = 'yes , yes and no , but 👍 i do ! ? .'.split(' ');
  expect(linguisticFeatures(tokens)).toEqual([17 / 7, 2, 13, 2, 3, 5, 6, 35, 5, 1]);
});

it('takes a lone letter or digit of any script for a word', () => {
  expect(linguisticFeatures(['à', 'я', '我', '٣', '£'])).toEqual(
    linguisticFeatures(['a', 'b', 'c', '3', '$']),
  );
});

it('gives zeros for an empty text', () => {
  expect(linguisticFeatures([])).toEqual(new Array(LINGUISTIC_FEATURES).fill(0));
});
