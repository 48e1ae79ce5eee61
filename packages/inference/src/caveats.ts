import { type ModelDescription, SCORE_NAMES } from '@threadwise/contracts';
import { learntNothing, whyUnreached } from '@threadwise/labels';
import type { SavedModel } from './saved-model.ts';

export function hasLearntNothing({ scores }: ModelDescription): boolean {
  return learntNothing(scores.test, scores.bestConstant);
}

/** Why a model's scores give no reason to use it. Null if they do. */
export function caveatOf({ description, space }: Pick<SavedModel, 'description' | 'space'>): string | null {
  const { system, scores } = description;
  if (scores.testItems?.enoughUnseen === false)
    return `Training has seen too many of the test items to tell how ${system} does on new messages.`;
  if (!hasLearntNothing(description)) return null;
  return (
    `The system ${system} seems to have learnt nothing: its test ${SCORE_NAMES[space.labelling.task]} is ${scores.test.toFixed(1)}, ` +
    `and giving every message the same answer can score ${scores.bestConstant!.toFixed(1)}.`
  );
}

/** All that whoever runs the model should hear first. */
export function warningsOf(saved: Pick<SavedModel, 'description' | 'space'>): string[] {
  const unreached = saved.description.operatingPoints?.filter(({ threshold }) => threshold === null) ?? [];
  return [caveatOf(saved) ?? [], unreached.map(whyUnreached)].flat();
}
