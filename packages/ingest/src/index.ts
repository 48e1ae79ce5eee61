export { importPredictions } from './import-predictions.ts';
export { balancedSeed } from './balanced-seed.ts';
export { type Data, ingest, readData } from './ingest.ts';
export { type DataSource, locateData } from './locate.ts';
export { smallSplitWarnings, splitProblems } from './split-problems.ts';
export { readThreads, type ThreadMessage, type Threads, threadsOf } from './threads.ts';
export { classCounts } from './classes.ts';
export { importVectors, readVectorsById } from './import-vectors.ts';
export { type Advice, advise, adviseOnChains } from './advice.ts';
