import type { ModelDescription } from '@threadwise/contracts';

export function describeModel({
  pipeline,
  system,
  subset,
  seeds,
  scores,
  synthetic,
}: ModelDescription): string {
  return [
    `the system ${system} of ${pipeline}`,
    subset !== null && `subset ${subset}`,
    seeds.length > 0 && `${seeds.length > 1 ? 'seeds' : 'seed'} ${seeds.join(' + ')}`,
    `${seeds.length > 1 ? 'mean ' : ''}validation ${scores.metric} ${scores.validation.toFixed(1)}`,
    synthetic && 'trained on synthetic data',
  ]
    .filter(Boolean)
    .join(', ');
}
