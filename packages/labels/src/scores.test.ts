import { type Labelling, MULTILABEL, SINGLE_LABEL } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import single from '../../../test/reference/f1.json' with { type: 'json' };
import sets from '../../../test/reference/label-sets.json' with { type: 'json' };
import { indexLabels } from './label-index.ts';
import { joinLabel } from './label-parts.ts';
import { scoresOf } from './scores.ts';
import { tallyOf } from './tally.ts';
import { taskScore } from './task-score.ts';

const TWO_TARGETS: Labelling = { task: 'multi-target', targets: ['left', 'right'] };

const joined = (labelling: Labelling, items: string[][]) => items.map((parts) => joinLabel(labelling, parts));
const score = (labelling: Labelling, truth: string[][], predicted: string[][]) =>
  taskScore(labelling, joined(labelling, truth), joined(labelling, predicted));
const close = (value: number) => expect.closeTo(value, 10) as number;

test.each(single.cases)('F1 agrees with scikit-learn on $name', ({ truth, predicted, ...expected }) => {
  const index = indexLabels(SINGLE_LABEL, Object.keys(expected.byClass));
  expect(scoresOf(index, tallyOf(index, truth, predicted))).toMatchObject({
    score: close(expected.macro),
    macroF1: close(expected.macro),
    weightedF1: close(expected.weighted),
    classF1: expected.byClass.map(close),
  });
  expect(taskScore(SINGLE_LABEL, truth.map(String), predicted.map(String))).toEqual(close(expected.macro));
});

test.each(sets.multilabel)('label sets agree with scikit-learn on $name', ({ labels, ...given }) => {
  const index = indexLabels(MULTILABEL, joined(MULTILABEL, [labels]));
  const numbered = (items: string[][]) => joined(MULTILABEL, items).map((label) => index.numberOf(label)!);
  const { classF1, ...means } = given.scores;
  expect(scoresOf(index, tallyOf(index, numbered(given.truth), numbered(given.predicted)))).toEqual({
    ...Object.fromEntries(Object.entries(means).map(([key, value]) => [key, close(value)])),
    classF1: classF1.map(close),
  });
  expect(score(MULTILABEL, given.truth, given.predicted)).toEqual(close(means.score));
});

test.each(sets.twoTargets)('the two-target score agrees with scikit-learn on $name', (given) => {
  expect(score(TWO_TARGETS, given.truth, given.predicted)).toEqual(close(given.score));
});

test("JSS is a half on the example of the paper's supplement", () => {
  // (1,0,0,1,1) against (1,1,0,0,1)
  expect(score(MULTILABEL, [['1', '4', '5']], [['1', '2', '5']])).toBe(50);
});

test('two empty sets agree, and an empty set agrees with no other', () => {
  expect(score(MULTILABEL, [[]], [[]])).toBe(100);
  expect(score(MULTILABEL, [[], ['a']], [['a'], []])).toBe(0);
});

test('targets that are not stances are scored apart, each over its own classes', () => {
  const truth = [
    ['a', '__proto__'],
    ['a', 'b'],
    ['a', 'c'],
  ];
  expect(score(TWO_TARGETS, truth, truth)).toBe(100);
  // The second target has F1 100, 2/3 and 0.
  expect(score(TWO_TARGETS, truth, truth.with(2, ['a', 'b']))).toEqual(close((100 + 500 / 9) / 2));
});

test.each([SINGLE_LABEL, MULTILABEL, TWO_TARGETS])('no items score 0 in a $task task', (labelling) => {
  const index = indexLabels(labelling, []);
  expect(new Set(Object.values(scoresOf(index, tallyOf(index, [], []))).flat())).toEqual(new Set([0]));
});

test('a new combination of known classes gets a number, and an unknown class gets none', () => {
  const index = indexLabels(TWO_TARGETS, ['["x","y"]', '["y","z"]']);
  expect(['["x","z"]', '["x","z"]', '["z","z"]'].map(index.numberOf)).toEqual([2, 2, undefined]);
  expect(index.members[2]).toEqual([0, 3]);
});

test('a missing prediction is refused', () => {
  expect(() => taskScore(SINGLE_LABEL, ['a', 'b'], ['a'])).toThrow('Expected 2 predictions, but got 1');
});
