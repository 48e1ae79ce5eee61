import { bySplit, type DataSummary, type Results } from '@threadwise/contracts';
import { percent } from './spread.ts';

/** What the report says of the data: sizes, label shares, chain lengths and repairs. */
export function dataFacts(summary: DataSummary, classes: readonly string[]): Results['data'] {
  const { layout, synthetic, messages, threads, splitMethod, repairs } = summary;
  const splits = bySplit((split) => {
    const { threads, items, labels, chainLengths } = summary.splits[split];
    const counts = new Map(labels.map(({ label, items }) => [label, items]));
    return {
      threads,
      items,
      labels: classes.map((label) => {
        const count = counts.get(label) ?? 0;
        return { label, items: count, percent: percent(count, items) };
      }),
      chainLengths: chainLengths.map((length) => ({ ...length, percent: percent(length.items, items) })),
    };
  });
  const unseenClasses = classes.filter(
    (_, c) => splits.test.labels[c]!.items > 0 && splits.train.labels[c]!.items === 0,
  );
  return { layout, synthetic, messages, threads, splitMethod, splits, unseenClasses, repairs };
}
