import type { Results } from '@threadwise/contracts';
import { mean } from '@threadwise/lists';
import type { System } from './experiment.ts';
import { spread } from './spread.ts';
import { welchTest } from './t-test.ts';

/** The score distributions of Ferreira and Vlachos, with their uncorrected tests. One round gives no test. */
export function compareResamples(systems: readonly System[]): Results['resamples'] {
  const resampled = systems.filter(({ resamples }) => resamples.length > 0);
  const testable = resampled.filter(({ resamples }) => resamples.length > 1);
  return {
    systems: resampled.map(({ name, resamples }) => ({ name, score: spread(resamples), scores: resamples })),
    pairs: testable.flatMap((system, i) =>
      testable.slice(0, i).map((against) => ({
        system: system.name,
        against: against.name,
        difference: mean(system.resamples) - mean(against.resamples),
        ...welchTest(system.resamples, against.resamples),
      })),
    ),
  };
}
