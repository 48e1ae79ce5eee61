import {
  bySplit,
  inputNeeds,
  type ModelName,
  type PipelineFile,
  type SystemKind,
} from '@threadwise/contracts';
import type { SystemInputs } from '@threadwise/evaluate';
import type { ModelFiles, Pretrained } from '@threadwise/models';
import type { RowFile } from '@threadwise/train';
import type { TrainedSystem } from '../file/systems.ts';
import { addEncoderSource, holdoutFiles } from './data-files.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { output, type TaskNode, type Trained } from './graph.ts';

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
  /** For a fine-tuned model's folds: settings that a search has chosen, in place of its point. */
  chosen?: TaskNode['chosen'];
}

/** Adds the tasks that lead from ingest to a system's test predictions. */
export type AddProtocol = (
  graph: GraphBuilder,
  system: TrainedSystem,
  sample: Sample,
  file: PipelineFile,
) => {
  inputs: SystemInputs;
  runs: FittedRun[];
  /** The ids of the table whose rows its held-out items are. */
  heldOutIds: string;
};

export type FittedRun = Trained['runs'][number] & { predictions: string };

/** A pipeline's seeds are never negative: changing them repeats no search, and no run inherits a trial's luck. */
export const TRIAL_SEED = -1;

/** Gives the id of the task that writes an input's tokens for each split of `forest`. */
export function addRendering(
  graph: GraphBuilder,
  { rendering: given, control }: TrainedSystem,
  { place, trainShare, check }: Sample,
  forest = holdoutFiles(graph),
): string {
  const { encoder, ...rendering } = given!;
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
    { ...rendering, control, trainShare },
    { ...tokenizer, ...forest, tokens },
    { needs: inputNeeds(rendering.input) },
  );
}

/** Likewise for the features of the chains. */
export function addStructure(
  graph: GraphBuilder,
  { control }: TrainedSystem,
  { place, trainShare, check }: Sample,
  forest = holdoutFiles(graph),
): string {
  return graph.task('structure', place, { trainShare, control }, forest, {
    after: [check],
    needs: 'structure',
  });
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
  const predict = graph.task(kind, place, { model }, { ...modelFilesOf(task), ...test }, { rendered });
  return addCalibration(graph, model, place, { task, predict, heldOutIds });
}

export function modelFilesOf(task: string): ModelFiles {
  return { model: output(task, 'model.json'), weights: output(task, 'model.safetensors') };
}

export function addCalibration(
  graph: GraphBuilder,
  kind: SystemKind,
  place: string,
  { task, predict, heldOutIds: ids }: Record<'task' | 'predict' | 'heldOutIds', string>,
) {
  const [history, heldOut] = [output(task, 'history.json'), output(task, 'held-out.parquet')];
  const { model } = modelFilesOf(task);
  const predictions = output(predict, 'predictions.parquet');
  const items = output(graph.ingest, 'items.train.parquet');
  graph.task('calibrate', place, { kind }, { model, history, heldOut, predictions, items, ids });
  return { history, predictions, saved: { model, heldOut } };
}
