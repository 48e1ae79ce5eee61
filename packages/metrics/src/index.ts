export { type Class, indexLabels, type LabelIndex } from './label-index.ts';
export { type Scores, scoresOf, taskScorer } from './scores.ts';
export { countItem, tallyOf, tallyWidth } from './tally.ts';
export { scoreOf, tallyLabels, taskScore } from './task-score.ts';
