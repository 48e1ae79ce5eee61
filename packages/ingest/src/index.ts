export type { IngestSettings } from './corpus.ts';
export { importPredictions, type ImportPredictionsInputs } from './import-predictions.ts';
export { ingest, readData } from './ingest.ts';
export { type DataSource, locateData } from './locate.ts';
export type { IngestInputs } from './readers/index.ts';
export { type SplitProblem, splitProblems } from './split-problems.ts';
export { readThreads, type ThreadMessage, type Threads, threadsOf } from './threads.ts';
export { classCounts } from './classes.ts';
