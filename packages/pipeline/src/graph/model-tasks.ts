import { bySplit, INPUT_NEEDS, type ModelName, type PipelineFile } from '@threadwise/contracts';
import type { SystemInputs } from '@threadwise/evaluate';
import type { Pretrained } from '@threadwise/models';
import type { RowFile } from '@threadwise/train';
import type { Rendering, TrainedSystem } from '../file/systems.ts';
import { addEncoderSource, holdoutFiles } from './data-files.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { output, type Trained } from './graph.ts';

/** The tasks that both protocols use. */

/** A system on one share of the training data. */
export interface Sample {
  /** The system's part of ids and folders. */
  place: string;
  trainShare: number;
  /** Null for a model that takes none. */
  seeds: (number | null)[];
  /** The check on the data, which comes before any download or training. */
  check: string;
}

/** Adds the tasks that lead from ingest to a system's test predictions. */
export type AddProtocol = (
  graph: GraphBuilder,
  system: TrainedSystem,
  sample: Sample,
  file: PipelineFile,
) => { inputs: SystemInputs; runs: Trained['runs'] };

/** A pipeline's seeds are never negative: changing them repeats no search, and no run inherits a trial's luck. */
export const TRIAL_SEED = -1;

/** Gives the id of the task that writes an input's tokens for each split of `forest`. */
export function addRendering(
  graph: GraphBuilder,
  { encoder, ...rendering }: Rendering,
  { place, trainShare, check }: Sample,
  forest = holdoutFiles(graph),
): string {
  const { name, tokenizer } = addEncoderSource(graph, encoder, check);
  const tokenise = graph.task(
    'tokenise',
    name,
    {},
    { ...tokenizer, messages: forest.messages },
    { folder: graph.placed('featurise', `_tokens/${name}`) },
  );
  const tokens = bySplit((split) => output(tokenise, `tokens.${split}.arrow`));
  return graph.task(
    'featurise',
    place,
    { ...rendering, trainShare },
    { ...tokenizer, ...forest, tokens },
    { needs: INPUT_NEEDS[rendering.input] },
  );
}

/** One part of the items at a time, since a vector's rounding depends on its batch: no test text may bear on a fit. */
export function addEmbedding(
  graph: GraphBuilder,
  place: string,
  pretrained: Pretrained,
  tokens: string,
): string {
  return output(graph.task('embed', place, {}, { pretrained, tokens }), 'vectors.arrow');
}

/** Has a fitted run predict the test items, and calibrates it. Gives what `evaluate` reads of the run. */
export function addPrediction(
  graph: GraphBuilder,
  kind: 'predict' | 'predict-ngram' | 'predict-refit',
  { model, place, task, rendered }: { model: ModelName; place: string; task: string; rendered?: string },
  { heldOutIds, ...test }: { rows: RowFile; pretrained?: Pretrained; ids: string; heldOutIds: string },
) {
  const [history, heldOut] = [output(task, 'history.json'), output(task, 'held-out.parquet')];
  const files = { model: output(task, 'model.json'), weights: output(task, 'model.safetensors') };
  const predictions = output(
    graph.task(kind, place, { model }, { ...files, ...test }, { rendered }),
    'predictions.parquet',
  );
  const items = output(graph.ingest, 'items.train.parquet');
  graph.task(
    'calibrate',
    place,
    { kind: model },
    { model: files.model, history, heldOut, predictions, items, ids: heldOutIds },
  );
  return { history, predictions, saved: { model: files.model, heldOut } };
}
