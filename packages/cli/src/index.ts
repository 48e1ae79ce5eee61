/** The public library. Names may be added to it; none is removed or changes its meaning. */
export {
  type DataSettings,
  isUserError,
  type Progress,
  type Results,
  UserError,
} from '@threadwise/contracts';
export type { ThreadMessage } from '@threadwise/ingest';
export type {
  Answer,
  Classified,
  ClassifyOptions,
  Exported,
  FileOptions,
  Model,
  Prediction,
  Skipped,
} from '@threadwise/inference';
export { audit, type AuditOptions, type Suspect } from './audit.ts';
export { diff, type DiffOptions } from './diff.ts';
export type { Diff } from '@threadwise/runner';
export { exportModel, type ExportOptions, loadModel, type LoadOptions } from './find-model.ts';
export type { Server } from '@threadwise/server';
export { score, type Scored, type ScoreOptions } from './score.ts';
export { suggest, type Suggestion, type SuggestOptions } from './suggest.ts';
export { serve, type ServeOptions } from './serve.ts';
export { evaluate, featurise, ingest, report, type StageOptions, type StageResult, train } from './stages.ts';
