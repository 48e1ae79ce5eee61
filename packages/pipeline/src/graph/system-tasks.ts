import { basename } from 'node:path';
import { bySplit, INPUT_NEEDS } from '@threadwise/contracts';
import type { SystemInputs } from '@threadwise/evaluate';
import { type GraphBuilder, slug } from './graph-builder.ts';
import { CHECK, INGEST, output } from './graph.ts';
import { addSearch } from './search-tasks.ts';
import type { EncoderSystem, System } from '../file/systems.ts';

/** The inverse regularisation strengths among which the n-gram model chooses on validation. */
const NGRAM_C = [0.1, 0.3, 1, 3, 10, 30];

interface Point {
  /** The system's part of ids and folders. */
  place: string;
  trainShare: number;
  seeds: number[];
  /** The check on the data, which comes before any download or training. */
  check: string;
}

interface Added {
  inputs: SystemInputs;
  runs: { seed: number | null; task: string }[];
}

/** Adds the tasks that lead from ingest to a system's test predictions. */
export function addSystem(graph: GraphBuilder, system: System, point: Point): Added {
  if (system.model === 'encoder') return addEncoder(graph, system, point);
  if (system.model === 'ngram') return addNgram(graph, point);
  const imports = addImports(graph, system.files, point.place);
  const runs = imports.map((id) => ({ predictions: output(id, 'predictions.parquet') }));
  return { inputs: { trials: [], runs }, runs: [] };
}

/** Every model is given the same sample, and the n-gram model's form of it needs no encoder. */
export function addCurveCheck(graph: GraphBuilder, share: number): string {
  const forest = { messages: ingested('messages'), items: ingested('items') };
  const sample = graph.task('characters', '_curve', { trainShare: share }, forest, { after: [CHECK] });
  const examples = output(sample, 'train.arrow');
  return graph.add({
    type: 'check',
    kind: 'curve',
    id: 'check-curve',
    stage: 'featurise',
    after: [sample],
    share,
    examples,
  });
}

function addEncoder(graph: GraphBuilder, system: EncoderSystem, point: Point): Added {
  const { input, control, maxTokens } = system;
  const { place, trainShare, seeds, check } = point;
  const name = slug(basename(system.encoder));
  const encoder = graph.add({
    type: 'source',
    kind: 'encoder',
    id: `encoder/${name}`,
    stage: 'featurise',
    after: [check],
    encoder: system.encoder,
  });
  const config = output(encoder, 'config');
  const tokenizer = { config, tokenizer: output(encoder, 'tokenizer') };
  const tokenise = graph.task(
    'tokenise',
    name,
    {},
    { ...tokenizer, messages: ingested('messages') },
    { folder: `featurise/_tokens/${name}` },
  );
  const tokens = bySplit((split) => output(tokenise, `tokens.${split}.arrow`));
  const features = graph.task(
    'featurise',
    place,
    { input, control, maxTokens, trainShare },
    { ...tokenizer, messages: ingested('messages'), items: ingested('items'), tokens },
    { needs: INPUT_NEEDS[input] },
  );

  const training = { config, weights: output(encoder, 'weights'), ...labelled(features) };
  const { trials, chosen } = addSearch(graph, system, place, training);
  const runs = seeds.map((seed) => {
    const run = `${place}/seed-${seed}`;
    const task = graph.task('train', run, { train: system.candidates[0]!, seed }, training, { chosen });
    return { seed, task, predict: graph.task('predict', run, {}, predictionInputs(task, features)) };
  });
  return added(features, trials, runs);
}

function addNgram(graph: GraphBuilder, { place, trainShare, check }: Point): Added {
  const forest = { messages: ingested('messages'), items: ingested('items') };
  const features = graph.task('characters', place, { trainShare }, forest, { after: [check] });
  const task = graph.task('train-ngram', place, { c: NGRAM_C }, labelled(features));
  const predict = graph.task('predict-ngram', place, {}, predictionInputs(task, features));
  return added(features, [], [{ seed: null, task, predict }]);
}

/** Gives the ids of the tasks that read predictions made elsewhere. */
export function addImports(graph: GraphBuilder, files: string[], place: string): string[] {
  return files.map((path, i) => {
    const run = `${place}/run-${i + 1}`;
    const source = graph.add({
      type: 'source',
      kind: 'file',
      id: `file/${run}`,
      stage: 'ingest',
      after: [],
      path,
    });
    const inputs = {
      file: output(source, 'file'),
      items: ingested('items').test,
      summary: output(INGEST, 'summary.json'),
    };
    return graph.task('import-predictions', run, {}, inputs);
  });
}

function ingested(table: 'messages' | 'items') {
  return bySplit((split) => output(INGEST, `${table}.${split}.parquet`));
}

/** All that a trial or a run is given of the data. The test split is not among it. */
function labelled(features: string) {
  return {
    labelling: output(INGEST, 'labelling.json'),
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
      })),
    },
    runs: runs.map(({ seed, task }) => ({ seed, task })),
  };
}
