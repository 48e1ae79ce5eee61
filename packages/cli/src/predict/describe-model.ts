import { SCORE_NAMES } from '@threadwise/contracts';
import type { SavedModel } from '@threadwise/inference';

export function describeModel({ description, space }: SavedModel): string {
  const { pipeline, system, subset, kind, seeds, scores, synthetic } = description;
  const isMean = seeds.length > 1 && kind !== 'encoder';
  return [
    `the system ${system} of ${pipeline}`,
    subset !== null && `subset ${subset}`,
    seeds.length > 0 && `${seeds.length > 1 ? 'seeds' : 'seed'} ${seeds.join(' + ')}`,
    `${isMean ? 'mean ' : ''}validation ${SCORE_NAMES[space.labelling.task]} ${scores.validation.toFixed(1)}`,
    synthetic && 'trained on synthetic data',
  ]
    .filter(Boolean)
    .join(', ');
}
