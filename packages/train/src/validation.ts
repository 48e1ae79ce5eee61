import type { TrainSettings } from '@threadwise/contracts';
import { itemLoss } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import type { Dataset } from './dataset.ts';
import { chunks } from './micro-batches.ts';
import { classWeights } from './sampling.ts';

/**
 * As the authors compute it: the plain mean of each batch's weighted mean. Their batches follow the file, which
 * here is sorted by content, so a fixed shuffle stands in for it. Items of a class that training lacks have no loss.
 */
export function validationLoss(
  dataset: Dataset,
  logits: readonly number[][],
  { sampling, batchSize, output }: Pick<TrainSettings, 'sampling' | 'batchSize' | 'output'>,
): number {
  const weights = classWeights(dataset, sampling, 'validation');
  const items = dataset.validation.flatMap(({ target }, i) =>
    target < weights.length ? { weight: weights[target]!, loss: itemLoss(output, logits[i]!, target) } : [],
  );
  const batches = chunks(createRandom('validation order').shuffle(items), batchSize);
  return weightedMean(batches.map((batch) => ({ weight: 1, loss: weightedMean(batch) })));
}

function weightedMean(items: readonly { weight: number; loss: number }[]): number {
  const totalWeight = items.reduce((total, { weight }) => total + weight, 0);
  return items.reduce((total, { weight, loss }) => total + (weight / totalWeight) * loss, 0);
}
