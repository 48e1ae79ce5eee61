export { chooseToLabel, type Candidate, marginOf } from './active-learning.ts';
export { calibrate, fitCalibration } from './calibration.ts';
export { columnNames, shownColumns, shownNames, shownSpace } from './column-names.ts';
export { doubtOf } from './doubts.ts';
export {
  calibrationOf,
  combinedHeldOut,
  combinedItems,
  combinedSpace,
  type HeldOutFiles,
} from './ensemble.ts';
export { taskScorer, precisionOf, recallOf, f1 } from './f1.ts';
export { rowsByGroup } from './groups.ts';
export { type Class, indexLabels, type LabelIndex } from './label-index.ts';
export { joinLabel, labelParts } from './label-parts.ts';
export { columnCount, decide, indicators, labelSpace } from './label-space.ts';
export { flagsOf, chooseOperatingPoints, whyUnreached } from './operating-points.ts';
export {
  columnLoss,
  logitsOf,
  logProbabilities,
  probabilities,
  softmaxColumns,
  type SoftmaxSpace,
} from './probabilities.ts';
export { rankingOf, cutsOf } from './ranking.ts';
export { type Scores, scoresOf } from './scores.ts';
export { countSeen, hasEnoughUnseen, itemsToChooseOn, unseenCount } from './seen.ts';
export { countItem, tallyOf, tallyWidth, trueCell } from './tally.ts';
export { learntNothing, scoreOf, taskScore, tallyLabels } from './task-score.ts';
export { tuneAndScore, tuneThresholds } from './thresholds.ts';
export { sharesOf } from './training-shares.ts';
export { alphaOf, annotatorScore, majority } from './votes.ts';
