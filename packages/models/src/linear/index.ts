export { readLogistic, writeLogistic } from './logistic-file.ts';
export type { LogisticSettings } from './logistic-regression.ts';
export { fitLogistic, type LogisticModel, predictLogistic } from './logistic.ts';
