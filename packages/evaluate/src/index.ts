export { type BatchScores, scoreBatch } from './batch-scores.ts';
export {
  type ScoreChange,
  type PredictionChange,
  scoreChange,
  predictionChanges,
} from './changes/score-changes.ts';
export { readScoredPart } from './changes/scored-part.ts';
export { testOperatingPoints } from './class-results.ts';
export { evaluate } from './evaluate.ts';
export type {
  EvaluateInputs,
  EvaluateSettings,
  Subset,
  SubsetInputs,
  SystemInputs,
  SystemSettings,
} from './task-types.ts';
