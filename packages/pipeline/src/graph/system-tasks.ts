import { bySplit, INPUT_NEEDS, type PipelineFile } from '@threadwise/contracts';
import type { SystemInputs } from '@threadwise/evaluate';
import { addCalibration } from './calibration-task.ts';
import { addCrossValidated } from './cross-validation-tasks.ts';
import { addEncoderSource, addFileSource, holdoutFiles } from './data-files.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { CHECK, output } from './graph.ts';
import { addSearch } from './search-tasks.ts';
import type { EncoderSystem, System } from '../file/systems.ts';

/** The inverse regularisation strengths among which the n-gram model chooses on validation. */
const NGRAM_C = [0.1, 0.3, 1, 3, 10, 30];

export interface Point {
  /** The system's part of ids and folders. */
  place: string;
  trainShare: number;
  seeds: number[];
  /** The check on the data, which comes before any download or training. */
  check: string;
}

export interface Added {
  inputs: SystemInputs;
  runs: { seed: number | null; task: string }[];
}

/** Adds the tasks that lead from ingest to a system's test predictions. */
export function addSystem(graph: GraphBuilder, file: PipelineFile, system: System, point: Point): Added {
  if (system.model === 'encoder') return addEncoder(graph, system, point);
  if (system.model === 'ngram') return addNgram(graph, point);
  if (system.model !== 'external') return addCrossValidated(graph, system, file, point);
  const imports = addImports(graph, system.files, point.place);
  const runs = imports.map((id) => ({ predictions: output(id, 'predictions.parquet') }));
  return { inputs: { trials: [], runs }, runs: [] };
}

/** Every model is given the same sample, and the n-gram model's form of it needs no encoder. */
export function addCurveCheck(graph: GraphBuilder, share: number): string {
  const sample = graph.task('characters', '_curve', { trainShare: share }, holdoutFiles(graph), {
    after: [CHECK],
  });
  const examples = output(sample, 'train.arrow');
  return graph.add({
    type: 'check',
    kind: 'curve',
    id: graph.placed('check-curve', ''),
    stage: 'featurise',
    after: [sample],
    share,
    examples,
  });
}

function addEncoder(graph: GraphBuilder, system: EncoderSystem, point: Point): Added {
  const { input, control, maxTokens } = system;
  const { place, trainShare, seeds, check } = point;
  const { name, weights, ...tokenizer } = addEncoderSource(graph, system.encoder, check);
  const forest = holdoutFiles(graph);
  const tokenise = graph.task(
    'tokenise',
    name,
    {},
    { ...tokenizer, messages: forest.messages },
    { folder: graph.placed('featurise', `_tokens/${name}`) },
  );
  const tokens = bySplit((split) => output(tokenise, `tokens.${split}.arrow`));
  const features = graph.task(
    'featurise',
    place,
    { input, control, maxTokens, trainShare },
    { ...tokenizer, ...forest, tokens },
    { needs: INPUT_NEEDS[input] },
  );

  const training = { config: tokenizer.config, weights, ...labelled(graph, features) };
  const { trials, chosen } = addSearch(graph, system, place, training);
  const runs = seeds.map((seed) => {
    const run = `${place}/seed-${seed}`;
    const task = graph.task('train', run, { train: system.candidates[0]!, seed }, training, { chosen });
    const predict = graph.task('predict', run, {}, predictionInputs(task, features));
    addCalibration(graph, 'encoder', run, { task, predict, ids: output(features, 'ids.validation.parquet') });
    return { seed, task, predict };
  });
  return added(features, trials, runs);
}

function addNgram(graph: GraphBuilder, { place, trainShare, check }: Point): Added {
  const features = graph.task('characters', place, { trainShare }, holdoutFiles(graph), { after: [check] });
  const task = graph.task('train-ngram', place, { c: NGRAM_C }, labelled(graph, features));
  const predict = graph.task('predict-ngram', place, {}, predictionInputs(task, features));
  addCalibration(graph, 'ngram', place, { task, predict, ids: output(features, 'ids.validation.parquet') });
  return added(features, [], [{ seed: null, task, predict }]);
}

/** Gives the ids of the tasks that read predictions made elsewhere. */
export function addImports(graph: GraphBuilder, files: string[], place: string): string[] {
  return files.map((path, i) => {
    const run = `${place}/run-${i + 1}`;
    const inputs = {
      file: addFileSource(graph, `file/${run}`, path, 'predictions'),
      items: holdoutFiles(graph).items.test,
      summary: output(graph.ingest, 'summary.json'),
    };
    return graph.task('import-predictions', run, {}, inputs);
  });
}

/** All that a trial or a run is given of the data. The test split is not among it. */
function labelled({ ingest }: GraphBuilder, features: string) {
  return {
    labelling: output(ingest, 'labelling.json'),
    train: output(features, 'train.arrow'),
    validation: output(features, 'validation.arrow'),
  };
}

function predictionInputs(run: string, features: string) {
  return {
    model: output(run, 'model.json'),
    weights: output(run, 'model.safetensors'),
    queries: output(features, 'test.arrow'),
  };
}

function added(
  features: string,
  trials: string[],
  runs: (Added['runs'][number] & { predict: string })[],
): Added {
  return {
    inputs: {
      statistics: output(features, 'statistics.json'),
      trials: trials.map((trial) => output(trial, 'history.json')),
      runs: runs.map(({ task, predict }) => ({
        history: output(task, 'history.json'),
        predictions: output(predict, 'predictions.parquet'),
        saved: { model: output(task, 'model.json'), heldOut: output(task, 'held-out.parquet') },
      })),
    },
    runs: runs.map(({ seed, task }) => ({ seed, task })),
  };
}
