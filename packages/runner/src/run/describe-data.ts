import type { DataSettings, DataSummary, StoredModel } from '@threadwise/contracts';

/** What a model keeps of its training data. */
export function describeData(
  settings: Partial<DataSettings>,
  { features, synthetic, splits, markup, layout, labelling, agreement }: DataSummary,
): Pick<StoredModel, 'data' | 'synthetic' | 'labels'> {
  const sawClaims = settings.targets === 'all' || !features.includes('replies');
  // Such columns are called after people, and the next batch has others.
  const areAnnotators =
    agreement &&
    Array.isArray(settings.columns?.label) &&
    (settings.votes ?? settings.task === 'single-label');
  return {
    data: {
      ...markup,
      // A new batch may have no list of two labels to show it.
      ...(layout === 'table' &&
        labelling.task === 'multilabel' &&
        !settings.votes && { task: labelling.task }),
      ...settings,
      ...(areAnnotators && { columns: { ...settings.columns, label: undefined }, votes: undefined }),
      targets: sawClaims ? 'all' : 'replies',
    },
    synthetic,
    labels: splits.train.labels,
  };
}
