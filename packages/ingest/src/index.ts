export { type Advice, advise, adviseOnChains } from './advice.ts';
export { balancedSeed } from './balanced-seed.ts';
export { classCounts } from './classes.ts';
export { importPredictions } from './import-predictions.ts';
export { importVectors } from './import-vectors.ts';
export { type Data, ingest, readData } from './ingest.ts';
export { smallSplitWarnings, splitProblems } from './split-problems.ts';
export {
  HAS_A_LABEL,
  readThreads,
  type ThreadMessage,
  type Threads,
  threadsOf,
  onlyOf,
  readLabelledThreads,
  readTrainable,
} from './threads.ts';
