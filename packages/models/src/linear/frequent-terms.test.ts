import { codePoints } from '@threadwise/tables';
import { expect, it } from 'vitest';
import reference from '../../../../test/reference/linear.json' with { type: 'json' };
import { frequentTerms } from './frequent-terms.ts';

it.each([1, 5, 12, 500])("keeps the %d most frequent of scikit-learn's terms", (limit) => {
  const terms = frequentTerms(reference.texts.map(codePoints), limit);
  expect(terms).toEqual(reference.logistic.terms.slice(0, limit));
});

it('counts every use, and lets a bigram outrank a word', () => {
  const texts = ['new york, new york', 'the new york tram', 'bus'].map(codePoints);
  expect(frequentTerms(texts, 4)).toEqual(['new', 'new york', 'york', 'bus']);
});
