import { type Results, SCORE_NAMES, type SeenCounts } from '@threadwise/contracts';
import { unseenCount } from '@threadwise/labels';
import { bestOf } from './best-system.ts';
import { counted, grouped, listed, spread } from './wording.ts';

// The sentences about held-out items that training has seen.

function heldOutParts({ data: { seen } }: Results) {
  const parts: [string, SeenCounts | null | undefined][] = [
    ['test item', seen?.test],
    ['validation item', seen?.validation],
    ['out-of-fold item', seen?.folds],
  ];
  return parts.flatMap(([noun, counts]) =>
    counts && unseenCount(counts) < counts.items ? { noun, ...counts } : [],
  );
}

type Part = ReturnType<typeof heldOutParts>[number];

function howMany({ noun, items, inTrainingThread, copies }: Part): string {
  const reasons = [
    inTrainingThread > 0 && `${grouped(inTrainingThread)} in a training thread`,
    copies > 0 &&
      `${grouped(copies)} ${copies > 1 ? 'copies or near copies' : 'copy or near copy'} of a training text`,
  ];
  return `${grouped(inTrainingThread + copies)} of the ${counted(items, noun)} (${reasons.filter(Boolean).join(', ')})`;
}

/** Whether a class of a single-label task has test items, and none that is scored. */
export function isSetAside({ task, data, systems }: Results, c: number): boolean {
  const isScored = systems[0]!.confusion.items[c]!.some((items) => items > 0);
  return task === 'single-label' && !isScored && data.splits.test.labels[c]!.items > 0;
}

export function setAside(results: Results): string | null {
  const parts = heldOutParts(results);
  if (parts.length === 0) return null;
  const best = bestOf(results);
  const unscored = results.classes.filter((_, c) => isSetAside(results, c));
  return (
    `Set aside, since a model can answer them from memory: ${listed(parts.map(howMany))}.` +
    (best?.allItemsScore
      ? ` On all test items, the ${SCORE_NAMES[results.task]} of ${best.name} is ${spread(best.allItemsScore)}.`
      : '') +
    (unscored.length > 0
      ? ` No test item of ${listed(unscored)} is left, so the scores say nothing of ${unscored.length > 1 ? 'them' : 'it'}.`
      : '')
  );
}

export function leftOutOfTraining({ data: { repairs } }: Results): string | null {
  const copies = repairs.find(({ kind }) => kind === 'copy-of-held-out');
  if (!copies) return null;
  return (
    `Set aside from training, so that the scores are on new texts: ${counted(copies.count, 'item')} with the text of a held-out item, or nearly. ` +
    'To train on more of your texts, keep the label of only one copy of each.'
  );
}

/** Why there is no verdict, what the scores then mean, and the remedy. Empty where enough items are unseen. */
export function tooFewUnseen(results: Results): string[] {
  const parts = heldOutParts(results);
  const short = parts.filter(({ enoughUnseen }) => !enoughUnseen);
  if (short.length === 0) return [];
  const { test } = results.data.seen!;
  const left = unseenCount(test);
  return [
    `Training has seen ${listed(parts.map(howMany))}. A model can answer those from memory.`,
    test.enoughUnseen
      ? 'Too few are left to choose on, so the choices were made on them all, and may favour a model that memorises.'
      : left === 0
        ? 'The test scores are on those very items, and say nothing about new messages.'
        : `They are set aside, so the test scores rest on ${counted(left, 'item')}: too few, or too much alike, to rely on.`,
    [
      short.some(({ inTrainingThread }) => inTrainingThread > 0) &&
        'To keep each thread in one split, change the given splits, or set data.split.method: hashed.',
      short.some(({ copies }) => copies > 0) &&
        'Keep the label of only one copy of each text, or label messages that differ more.',
      'To score every item, as a published figure may, set data.scoreOn: all.',
    ]
      .filter(Boolean)
      .join(' '),
  ];
}

/** Under a table of test scores. */
export function scoredItemsNote({ data: { seen } }: Results): string | false {
  if (!seen || unseenCount(seen.test) === seen.test.items) return false;
  const [left, all] = [unseenCount(seen.test), counted(seen.test.items, 'test item')];
  return left === 0
    ? `Training has seen all ${all}, so these scores overstate what a model can do.`
    : `Test scores are on the ${grouped(left)} of ${all} that training has not seen. "All items" includes the rest.`;
}
