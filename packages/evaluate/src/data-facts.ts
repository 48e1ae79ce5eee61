import { bySplit, type Results, type Split } from '@threadwise/contracts';
import { cooccurrence } from './class-matrix.ts';
import { className } from './class-name.ts';
import type { Experiment } from './experiment.ts';
import { percent } from './spread.ts';

/** What the report says of the data: sizes, label shares, chain lengths and repairs. */
export function dataFacts({ summary, systems, seen, test: { index, truth } }: Experiment): Results['data'] {
  const { layout, synthetic, messages, threads, splitMethod, repairs } = summary;
  const names = index.classes.map((one) => className(one, index));
  const splits = bySplit((split) => {
    const { threads, items, labels, chainLengths } = summary.splits[split];
    const counts = names.map(() => 0);
    for (const { label, items } of labels) {
      for (const c of index.members[index.numberOf(label)!]!) counts[c]! += items;
    }
    return {
      threads,
      items,
      labels: counts.map((count, c) => ({ label: names[c]!, items: count, percent: percent(count, items) })),
      chainLengths: chainLengths.map((length) => ({ ...length, percent: percent(length.items, items) })),
    };
  });
  // Cross-validated systems train on the validation split too.
  const taught: Split[] = systems.some(({ folds }) => folds) ? ['train', 'validation'] : ['train'];
  const trained = new Set(
    taught.flatMap((split) => summary.splits[split].labels.map(({ label }) => index.numberOf(label))),
  );
  return {
    layout,
    synthetic,
    messages,
    threads,
    hasReplies: summary.features.includes('replies'),
    splitMethod,
    splits,
    seen,
    unseenClasses: names.filter(
      (_, c) =>
        splits.test.labels[c]!.items > 0 && taught.every((split) => splits[split].labels[c]!.items === 0),
    ),
    unseenCombinationItems:
      index.labelling.task === 'single-label' || names.length === 0
        ? null
        : truth.filter((label) => !trained.has(label)).length,
    cooccurrence: cooccurrence(index, [truth]),
    agreement: summary.agreement ?? null,
    repairs,
  };
}
