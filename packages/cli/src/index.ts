/** The public library. Names may be added to it; none is removed or changes its meaning. */
export {
  type DataSettings,
  isUserError,
  type Progress,
  type Results,
  UserError,
} from '@threadwise/contracts';
export type { ThreadMessage } from '@threadwise/ingest';
export { type Exported, exportModel, type ExportOptions } from './export/export-model.ts';
export type { Classified } from './model/classifier.ts';
export { type FileOptions, loadModel, type LoadOptions, type Model } from './model/load-model.ts';
export type { Prediction, Skipped } from './model/prediction.ts';
export { evaluate, featurise, ingest, report, type StageOptions, type StageResult, train } from './stages.ts';
