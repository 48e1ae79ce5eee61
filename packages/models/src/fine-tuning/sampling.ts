import type { TrainSettings } from '@threadwise/contracts';
import { chunks, tally } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import type { Example } from './examples.ts';

export type Sampling = Exclude<TrainSettings['sampling'], 'auto'>;

/** Where an item has several labels, its class is their combination. */
interface Scheme {
  /** One epoch's items, drawn without replacement from the shuffled training split. */
  draw: (shuffled: Example[]) => Example[];
  /** Where a class's loss is weighted by the inverse of its count in the training split. */
  weighted: readonly ('train' | 'validation')[];
  /** Of that inverse, if not 1. */
  power?: number;
}

const SCHEMES: Record<Sampling, Scheme> = {
  full: { draw: (shuffled) => shuffled, weighted: [] },
  half: { draw: (shuffled) => shuffled.slice(0, Math.floor(shuffled.length / 2)), weighted: [] },
  undersampled: {
    draw(shuffled) {
      const rarest = [...tally(shuffled.map(({ label }) => label)).values()].reduce((a, b) => Math.min(a, b));
      const seen = new Map<string, number>();
      return shuffled.filter(({ label }) => countIn(seen, label) <= rarest);
    },
    weighted: ['validation'],
  },
  'class-weighted': { draw: (shuffled) => shuffled, weighted: ['train', 'validation'] },
  'root-weighted': { draw: (shuffled) => shuffled, weighted: ['train', 'validation'], power: 0.5 },
};

/** Every epoch of a scheme has the same number of items. None depends on an earlier one, so a run can resume. */
export function epochBatches(
  train: readonly Example[],
  { sampling, batchSize }: { sampling: Sampling; batchSize: number },
  seed: number,
  epoch: number,
): Example[][] {
  const random = createRandom(seed, 'epoch', epoch);
  // Shuffled again, or undersampling would leave the large classes at the start of the epoch.
  return chunks(random.shuffle(SCHEMES[sampling].draw(random.shuffle(train))), batchSize);
}

/** Only their ratios matter: a batch's loss is a weighted mean. A class that training lacks counts as seen once. */
export function classWeights(
  train: readonly Example[],
  sampling: Sampling,
  split: 'train' | 'validation',
): (label: string) => number {
  const { weighted, power = 1 } = SCHEMES[sampling];
  if (!weighted.includes(split)) return () => 1;
  const counts = tally(train.map(({ label }) => label));
  return (label) => 1 / (counts.get(label) ?? 1) ** power;
}

/** Counts one more, and gives the new count. */
function countIn(counts: Map<string, number>, label: string): number {
  const count = (counts.get(label) ?? 0) + 1;
  counts.set(label, count);
  return count;
}
