import { joinLabel, labelParts, taskScore } from '@threadwise/labels';
import { sum, tally } from '@threadwise/lists';
import type { TestSet } from './experiment.ts';

/** Every set of this many labels is tried. A label that is rarer than all of them is not worth always giving. */
const COMMONEST_LABELS = 12;

/** The best score that one answer for all items can get, even one that is chosen with the truth in view. */
export function bestConstantScore({ index, truth }: TestSet): number {
  const { labelling } = index;
  const labels = Array.from(truth, (label) => index.labels[label]!);
  if (labelling.task === 'multilabel')
    return bestFixedSet(labels.map((label) => labelParts(labelling, label)));

  // The score is a mean over the targets, so each target's class can be chosen apart.
  const scoreOf = (parts: string[]) => {
    const answer = joinLabel(labelling, parts);
    return taskScore(
      labelling,
      labels,
      labels.map(() => answer),
    );
  };
  let best = labelParts(labelling, labels[0]!);
  for (const { name, target } of index.classes) {
    const other = best.with(target, name);
    if (scoreOf(other) > scoreOf(best)) best = other;
  }
  return scoreOf(best);
}

function bestFixedSet(sets: readonly string[][]): number {
  const commonest = [...tally(sets.flat())]
    .sort(([, a], [, b]) => b - a)
    .slice(0, COMMONEST_LABELS)
    .map(([label]) => label);
  const distinct = [...tally(sets.map((set) => JSON.stringify(set)))].map(([json, items]) => {
    const set = JSON.parse(json) as string[];
    return {
      items,
      size: set.length,
      bits: sum([...commonest.keys()], (i) => Number(set.includes(commonest[i]!)) << i),
    };
  });

  const ones = [0];
  for (let bits = 1; bits < 2 ** commonest.length; bits++) ones.push(ones[bits >> 1]! + (bits & 1));
  const scores = ones.map((given, answer) =>
    sum(distinct, ({ items, size, bits }) => {
      const shared = ones[bits & answer]!;
      return size + given === 0 ? items : (items * shared) / (size + given - shared);
    }),
  );
  return (100 * Math.max(...scores)) / sets.length;
}
