export { warningsOf } from './caveats.ts';
export { chooseSomeItems, chooseItems } from './choose-items.ts';
export type { RunChoice } from './choose-runs.ts';
export { type Classified, openClassifier, type Classifier } from './classifier.ts';
export { type Exported, writeModelFolder } from './export-model.ts';
export { fingerprintsOf } from './fingerprints.ts';
export { DESCRIPTION_FILE } from './folder-digests.ts';
export { forestParts } from './forest-parts.ts';
export { type JudgedBatch, judgeBatch } from './labelled-batch.ts';
export type { KeyName } from './message-keys.ts';
export { messageKeys } from './message-keys.ts';
export { readNewData, type ReadOptions } from './new-data.ts';
export { type FileOptions, type Model, openModel } from './open-model.ts';
export type { RuntimeOptions } from './open-runs.ts';
export { labelRule, type Prediction, type Skipped, type MessageKey } from './prediction.ts';
export {
  type Answer,
  answerAll,
  type ClassifyOptions,
  prepare,
  type Prepared,
  type ThreadRequest,
} from './requests.ts';
export { isModelFolder, memberFolder, readModelFolder, type SavedModel } from './saved-model.ts';
export { readStoredModel } from './stored-model.ts';
