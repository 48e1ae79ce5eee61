import { type Ensemble, PREDICTIONS } from '@threadwise/contracts';
import {
  combinedHeldOut,
  combinedItems,
  combinedSpace,
  decide,
  scoreOf,
  scoresOf,
  tallyOf,
} from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { readParquet } from '@threadwise/tables';
import { roleOf, type System, type TestSet } from './experiment.ts';
import { joinById } from './join-by-id.ts';
import type { SystemInputs } from './task-types.ts';

/** Scores the mean probabilities of the reported runs, which is the model of `predict --ensemble`. */
export async function scoreEnsemble(
  system: System,
  files: SystemInputs,
  test: TestSet,
): Promise<Ensemble | null> {
  const runs = files.runs.flatMap(({ predictions, saved }, i) =>
    saved && system.reported.includes(system.runs[i]!) ? { predictions, ...saved } : [],
  );
  // A cross-validated system's refits have no held-out items of their own.
  if (runs.length < 2 || system.folds || roleOf(system) !== 'candidate' || system.trainShare < 1) return null;

  const space = await combinedSpace(runs.map(({ model }) => model));
  const rows = await inTurn(runs, ({ predictions }) => readParquet(predictions, PREDICTIONS));
  const labelled = combinedItems(rows).map(({ id, probabilities }) => ({
    id,
    label: decide(space, probabilities),
  }));
  const predicted = joinById(labelled, `${system.name} (as an ensemble)`, test);
  const { score } = scoresOf(test.index, tallyOf(test.index, test.truth, predicted));

  const heldOut = await combinedHeldOut(runs.map(({ heldOut }) => heldOut));
  const validationScore = scoreOf(
    space,
    heldOut.map(({ truth }) => truth),
    heldOut.map(({ probabilities }) => probabilities),
  );
  return { score, validationScore };
}
