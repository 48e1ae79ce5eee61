import { chunks, sum } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { type Alphas, type Head, itemLoss, targetsOf } from '../losses.ts';
import type { Example } from './examples.ts';
import { classWeights } from './sampling.ts';
import type { Settled } from './settle.ts';

/**
 * As the authors compute it: the plain mean of each batch's loss. Their batches follow the file, which here is
 * sorted by content, so a fixed shuffle stands in for it. What training lacks has no column, and so no loss.
 */
export function validationLoss(
  head: Head,
  { train, validation }: Record<'train' | 'validation', Example[]>,
  logits: readonly number[][],
  settings: Pick<Settled, 'sampling' | 'batchSize'> & Alphas,
): number {
  const weightOf = classWeights(train, settings.sampling, 'validation');
  const items = validation.flatMap(({ label }, i) => {
    const targets = targetsOf(head.space, label, settings);
    if (head.space.kind !== 'labels' && !targets.truth.includes(1)) return [];
    return { weight: weightOf(label), ...itemLoss(head, logits[i]!, targets) };
  });
  const batches = chunks(createRandom('validation order').shuffle(items), settings.batchSize);
  const losses = batches.map((batch) => {
    const totalWeight = sum(batch, ({ weight }) => weight);
    return sum(batch, (item) => (item.weight / totalWeight) * item.crossEntropy + item.crossLabel);
  });
  return sum(losses, (loss) => loss / losses.length);
}
