import type { TrainSettings } from '@threadwise/contracts';
import type { Random } from '@threadwise/random';
import type { Dataset, Example } from './dataset.ts';

type Sampling = TrainSettings['sampling'];

interface Scheme {
  /** One epoch's items, drawn without replacement from the shuffled training split. */
  draw: (shuffled: Example[], dataset: Dataset) => Example[];
  /** Where a class's loss is weighted by the inverse of its count in the training split. */
  weighted: readonly ('train' | 'validation')[];
}

const SCHEMES: Record<Sampling, Scheme> = {
  full: { draw: (shuffled) => shuffled, weighted: [] },
  half: { draw: (shuffled) => shuffled.slice(0, Math.floor(shuffled.length / 2)), weighted: [] },
  undersampled: {
    draw(shuffled, dataset) {
      const left = dataset.classes.map(() => 0).fill(Math.min(...classCounts(dataset)));
      return shuffled.filter(({ target }) => left[target]!-- > 0);
    },
    weighted: ['validation'],
  },
  'class-weighted': { draw: (shuffled) => shuffled, weighted: ['train', 'validation'] },
};

/** Every epoch of a scheme has the same number of items. */
export function sampleEpoch(dataset: Dataset, sampling: Sampling, random: Random): Example[] {
  // Shuffled again, or undersampling would leave the large classes at the start of the epoch.
  return random.shuffle(SCHEMES[sampling].draw(random.shuffle(dataset.train), dataset));
}

/** Only their ratios matter: a batch's loss is a weighted mean. */
export function classWeights(dataset: Dataset, sampling: Sampling, split: 'train' | 'validation'): number[] {
  return classCounts(dataset).map((count) => (SCHEMES[sampling].weighted.includes(split) ? 1 / count : 1));
}

function classCounts({ classes, train }: Dataset): number[] {
  const counts = classes.map(() => 0);
  for (const { target } of train) counts[target]!++;
  return counts;
}
