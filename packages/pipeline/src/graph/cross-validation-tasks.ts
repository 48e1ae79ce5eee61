import type { PipelineFile, PoolPart } from '@threadwise/contracts';
import type { CrossValidatedSystem } from '../file/cross-validated-systems.ts';
import { addCalibration } from './calibration-task.ts';
import { addEncoderSource, addFileSource, forestFiles } from './data-files.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { output } from './graph.ts';
import { TRIAL_SEED } from './search-tasks.ts';
import type { Added, Point } from './system-tasks.ts';

/** A fit takes seconds, so a system's whole grid is one task, and so are its resamples and its curve. */
export function addCrossValidated(
  graph: GraphBuilder,
  system: CrossValidatedSystem,
  { crossValidation: { folds: count, seed }, data: { scoreOn = 'unseen' } }: PipelineFile,
  point: Point,
): Added {
  const { model, head, thresholds, points } = system;
  const { place, trainShare, check } = point;
  const shared = trainShare === 1 ? '' : place;
  const data = { ...forestFiles(graph), threads: output(graph.ingest, 'threads.parquet') };
  const pool = graph.task('pool', shared, { folds: count, seed, trainShare, scoreOn }, data, {
    after: [check],
    folder: graph.placed('featurise', shared ? `_pool-${shared}` : '_pool'),
  });
  const [folds, ids] = [output(pool, 'folds.parquet'), output(pool, 'ids.test.parquet')];
  const features = addFeatures(graph, system, pool, point);

  const search = graph.task(
    'cross-validate',
    place,
    { model, head, thresholds, points, seed: TRIAL_SEED },
    { labelling: output(graph.ingest, 'labelling.json'), features: features.development, folds },
  );
  const choice = output(search, 'choice.json');
  const learnt = {
    features: features.development,
    folds,
    choice,
    heldOut: output(search, 'held-out.parquet'),
  };

  // Logistic regression draws no random number.
  const runs = (model === 'logistic' ? [null] : point.seeds).map((seed) => {
    const run = seed === null ? `${place}/run` : `${place}/seed-${seed}`;
    const task = graph.task('refit', run, { model, seed: seed ?? 0 }, learnt);
    const saved = { model: output(task, 'model.json'), weights: output(task, 'model.safetensors') };
    const predict = graph.task('predict-refit', run, { model }, { ...saved, queries: features.test, ids });
    addCalibration(graph, model, run, { task, predict, ids: output(pool, 'ids.development.parquet') });
    return {
      seed,
      task,
      history: output(task, 'history.json'),
      predictions: output(predict, 'predictions.parquet'),
    };
  });

  const inputs: Added['inputs'] = {
    statistics: output(pool, 'statistics.json'),
    trials: [],
    grid: output(search, 'grid.json'),
    folds,
    runs: runs.map(({ history, predictions }) => ({ history, predictions })),
  };
  if (system.resamples && trainShare === 1) {
    const groups = output(pool, 'groups.parquet');
    const task = graph.task(
      'resample',
      place,
      { model, ...system.resamples, seed },
      { features, groups, choice },
    );
    inputs.resamples = [output(task, 'resamples.json')];
  }
  if (system.bootstrapCurve && trainShare === 1) {
    const settings = { model, ...system.bootstrapCurve, seed };
    const task = graph.task('bootstrap-curve', place, settings, { features, folds, ids, choice });
    inputs.curveDraws = [output(task, 'draws.json')];
  }
  return { inputs, runs: runs.map(({ seed, task }) => ({ seed, task })) };
}

/** What the model reads of each item: its text, or a vector from a frozen encoder or from the user's file. */
function addFeatures(
  graph: GraphBuilder,
  { features }: CrossValidatedSystem,
  pool: string,
  { place, check }: Point,
): Record<PoolPart, string> {
  const byPart = (file: (part: PoolPart) => string) => ({
    development: file('development'),
    test: file('test'),
  });
  const texts = byPart((part) => output(pool, `texts.${part}.parquet`));
  if (features.from === 'texts') return texts;

  if (features.from === 'file') {
    const { path, ids } = features;
    const task = graph.task(
      'import-vectors',
      place,
      {},
      {
        vectors: addFileSource(graph, `vectors/${place}`, path, 'vectors.path'),
        ...(ids && { ids: addFileSource(graph, `vector-ids/${place}`, ids, 'vectors.ids') }),
        items: byPart((part) => output(pool, `ids.${part}.parquet`)),
      },
    );
    return byPart((part) => output(task, `${part}.arrow`));
  }

  // Part by part, since a vector's rounding depends on its batch: no test text may bear on what is trained.
  const { config, tokenizer, weights } = addEncoderSource(graph, features.encoder, check);
  return byPart((part) => {
    const at = `${place}/${part}`;
    const tokens = graph.task(
      'sentences',
      at,
      { maxTokens: features.maxTokens },
      { config, tokenizer, texts: texts[part] },
    );
    const sentences = output(tokens, 'sentences.arrow');
    return output(graph.task('embed', at, {}, { config, weights, sentences }), 'vectors.arrow');
  });
}
