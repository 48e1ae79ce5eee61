export { filesOf, mapFiles } from './file-tree.ts';
export { chunks, groupBy, tally } from './grouping.ts';
export { inTurn } from './in-turn.ts';
export { memoised } from './memoised.ts';
export { compareText } from './order.ts';
export { argmax, mean, meanRow, sum } from './sum.ts';
