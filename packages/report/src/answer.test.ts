import type { Finding, Results } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { answer } from './answer.ts';
import { unlikeScores } from './best-system.ts';
import { evidence, gap } from './evidence.ts';
import { structureSection } from './sections/structure.ts';

const MAJORITY = 30.4;

/** As much of the results as the answer reads. */
function words(pair: number, chain: number, outcome: Finding['outcome'], contextKept = 100): string {
  const finding = (system: string, against: string) => ({
    system,
    against,
    outcome,
    difference: 0,
    supportedBy: [],
    differingSettings: [],
    confounds: [],
  });
  const results = {
    task: 'single-label',
    subsets: [],
    bestConstantScore: MAJORITY,
    systems: [
      { name: 'majority', model: 'majority', score: { mean: MAJORITY } },
      { name: 'pair', score: { mean: pair } },
      {
        name: 'tc+u',
        input: 'tc+u',
        score: { mean: chain },
        settings: { maxTokens: 128 },
        truncation: { test: { contextKept } },
      },
    ],
    verdict: {
      context: finding('tc+u', 'pair'),
      contextAgainstSingle: finding('tc+u', 'single'),
      parent: finding('pair', 'single'),
      controls: [],
    },
    significance: { minimumRuns: 3, minimumThreads: 5 },
    data: { hasReplies: true, unseenClasses: [], repairs: [] },
  };
  return answer(results as unknown as Results).paragraphs.join('\n');
}

test('systems that do not beat a constant answer are named, and need training and not seeds', () => {
  const both = words(MAJORITY, MAJORITY + 1e-14, 'too-few-runs');
  expect(both).toMatch(/^pair and tc\+u did no better than .* learnt nothing.* longer .* more data\./);
  expect(both).not.toContain('add seeds');
  expect(words(20, 60, 'unclear')).toMatch(/^pair did no better than .* it seems/);
  expect(words(31, 60, 'unclear')).not.toContain('learnt nothing');
});

test('context that was mostly cut is said to be untested', () => {
  expect(words(50, 60, 'unclear', 12.4)).toContain(
    'In 128 tokens, tc+u had room for only 12% of the text before the parent',
  );
  expect(words(50, 60, 'unclear', 50)).not.toContain('had room');
});

test.each([
  ['too-few-runs', 'add seeds', 'runs'],
  ['too-few-threads', 'A verdict needs 5', 'test threads'],
] as const)('the advice for %s is given once', (outcome, advice, lacking) => {
  const text = words(50, 60, outcome);
  expect(text.split(advice)).toHaveLength(2);
  expect(text).toContain(`Reading the parent cannot be judged from so few ${lacking}:`);
});

test.each([
  [9, false],
  [10, true],
])('with a bin of %i items, whiskers are explained: %s', (items, explained) => {
  const scores = [{ system: 'pair', score: { mean: 50, sd: 1, n: 3 } }];
  const slices = [{ by: 'complexity', bins: [{ name: 'simple', items, scores }] }];
  const results = {
    task: 'single-label',
    slices,
    subsets: [],
    data: { hasReplies: true },
  } as unknown as Results;
  expect(JSON.stringify(structureSection(results)).includes('Whiskers')).toBe(explained);
});

test('a ranking of the validation split against folds is pointed out, with their sizes', () => {
  const ranked = (against: string) =>
    unlikeScores({
      systems: [
        { name: 'ngram', folds: null },
        { name: 'pair', folds: null },
        { name: 'lr', folds: 5 },
      ],
      verdict: { lead: { system: 'ngram', against } },
      data: { splits: { train: { items: 120 }, validation: { items: 12 } } },
    } as unknown as Results);
  expect(ranked('lr')).toMatch(/ngram is from the 12 items .* lr is a mean over 5 folds of 132 items\.$/);
  expect(ranked('pair')).toBeNull();
});

test.each([
  [0.05, '95%'],
  [0.0001, '99.99%'],
])('the interval for an alpha of %f is named exactly', (alpha, coverage) => {
  const comparison = { system: 'a', against: 'b', difference: 2, bootstrap: { low: 1, high: 3 } } as Finding;
  const results = { significance: { intervalPercent: 100 - 100 * alpha } } as Results;
  expect(gap(comparison, results)).toBe(`a scores 2.0 points above b (${coverage} interval +1.0 to +3.0)`);
});

test('equal predictions are called that, with no interval and no tests', () => {
  const bootstrap = { low: 0, high: 0 };
  const same = { system: 'a', against: 'b', difference: 0, samePredictions: true, bootstrap } as Finding;
  expect(gap(same, {} as Results)).toBe('a makes the same predictions as b');
  expect(evidence(same, {} as Results)).toBeUndefined();
});
