import type { LearningCurve } from '@threadwise/contracts';
import { type System, testScores, trainingSettings, validationScores } from './experiment.ts';
import { spread } from './spread.ts';

/** The paper's Figure 4. A system that a curve is named after is that curve's last point. */
export function learningCurves(systems: readonly System[]): LearningCurve[] {
  const names = new Set(systems.flatMap(({ curve }) => curve ?? []));
  return [...names].map((name) => ({
    name,
    points: systems
      .filter((system) => (system.curve ?? system.name) === name)
      .sort((a, b) => a.trainShare - b.trainShare)
      .map((system) => ({
        trainShare: system.trainShare,
        trainItems: system.statistics!.splits.train.items,
        macroF1: spread(testScores(system)),
        validationScore: spread(validationScores(system)),
        settings: trainingSettings(system),
      })),
  }));
}
