export * from './label-index.ts';
export * from './scores.ts';
export { countItem, type Tally, tallyOf, tallyWidth } from './tally.ts';
export * from './task-score.ts';
