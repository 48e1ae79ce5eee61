import type { DataSummary, InputStatistics, TrainSettings } from '@threadwise/contracts';

/** For a run that only patience ends. */
export const ASSUMED_EPOCHS = 5;

/** A training step takes three products for each of a forward pass, or two where the weights are frozen. */
const forwardCost = (train?: TrainSettings) => (train?.adapterRank ? 1 / 2 : 1 / 3);

export interface Work {
  /** That the encoder reads. */
  tokens: number;
  /** As many training tokens would take as long. */
  cost: number;
}

/** To the last epoch allowed: patience may end a run sooner. A fit of cross-validation learns the share `pooled` of training and validation together. */
export function trainingWork(
  { train, stopAfter }: { train: TrainSettings; stopAfter?: number | null },
  { splits }: InputStatistics,
  summary: DataSummary,
  pooled?: number,
): Work {
  const epochs = Math.min(train.maxEpochs ?? stopAfter ?? ASSUMED_EPOCHS, stopAfter ?? Infinity);
  const [available, validated] =
    pooled === undefined
      ? [splits.train.tokens, splits.validation.tokens]
      : [pooled * (splits.train.tokens + splits.validation.tokens), 0];
  const learnt = Math.round(available * sampledShare(train.sampling, summary));
  return { tokens: epochs * (learnt + validated), cost: epochs * (learnt + forwardCost(train) * validated) };
}

export function predictionWork({ splits: { test } }: InputStatistics, train?: TrainSettings): Work {
  return { tokens: test.tokens, cost: forwardCost(train) * test.tokens };
}

function sampledShare(sampling: TrainSettings['sampling'], { splits: { train } }: DataSummary): number {
  if (sampling !== 'undersampled') return sampling === 'half' ? 0.5 : 1;
  const smallest = train.labels.reduce((least, { items }) => Math.min(least, items), Infinity);
  return (smallest * train.labels.length) / train.items;
}
