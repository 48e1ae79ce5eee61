import type { LearningCurve } from '@threadwise/contracts';
import { mean } from '@threadwise/lists';
import { type System, testScores, trainingSettings, validationScores } from './experiment.ts';
import { spread } from './spread.ts';

export function learningCurves(systems: readonly System[]): LearningCurve[] {
  const names = new Set(systems.flatMap(({ curve }) => curve ?? []));
  return [
    ...[...names].map((name) => nestedCurve(name, systems)),
    ...systems.filter(({ draws }) => draws.length > 0).map(drawnCurve),
  ];
}

/** Figure 4 of Penzo et al. A system that a curve is named after is that curve's last point. */
function nestedCurve(name: string, systems: readonly System[]): LearningCurve {
  const points = systems
    .filter((system) => (system.curve ?? system.name) === name)
    .sort((a, b) => a.trainShare - b.trainShare)
    .map((system) => ({
      trainShare: system.trainShare,
      trainItems: system.statistics!.splits.train.items,
      score: spread(testScores(system)),
      validationScore: spread(validationScores(system)),
      settings: trainingSettings(system),
    }));
  return { name, sampling: 'nested', points };
}

/** The bootstrapped curve of Ferreira and Vlachos. Its fits are not validated. */
function drawnCurve({ name, draws }: System): LearningCurve {
  const points = [...new Set(draws.map(({ trainShare }) => trainShare))].map((trainShare) => {
    const fits = draws.filter((draw) => draw.trainShare === trainShare);
    return {
      trainShare,
      trainItems: Math.round(mean(fits.map(({ trainItems }) => trainItems))),
      score: spread(fits.map(({ score }) => score)),
      validationScore: null,
      settings: {},
    };
  });
  return { name, sampling: 'drawn', points };
}
