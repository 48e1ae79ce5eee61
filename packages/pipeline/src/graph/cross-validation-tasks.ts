import { MODELS, type PoolPart } from '@threadwise/contracts';
import type { SystemInputs } from '@threadwise/evaluate';
import type { Point, RowFile } from '@threadwise/train';
import { fixedOnCurve, isRefitted, keepsEncoderFrozen, type TrainedSystem } from '../file/systems.ts';
import { isFineTuned } from '../tasks.ts';
import { addEncoderSource, addFileSource, forestFiles } from './data-files.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { output } from './graph.ts';
import {
  addEmbedding,
  addPrediction,
  type AddProtocol,
  addRendering,
  addStructure,
  type Sample,
  TRIAL_SEED,
} from './model-tasks.ts';

export const addCrossValidation: AddProtocol = (graph, system, sample, file) => {
  const { model, rendering, points } = system;
  const { place, trainShare, check } = sample;
  const { folds: count, seed } = file.crossValidation;
  const shared = trainShare === 1 ? '' : place;
  const pool = graph.task(
    'pool',
    shared,
    { folds: count, seed, trainShare, scoreOn: file.data.scoreOn ?? 'unseen' },
    { ...forestFiles(graph), threads: output(graph.ingest, 'threads.parquet') },
    { after: [check], folder: graph.placed('featurise', shared ? `_pool-${shared}` : '_pool') },
  );
  const folded = { labelling: output(graph.ingest, 'labelling.json'), folds: output(pool, 'folds.parquet') };
  const heldOutIds = output(pool, 'ids.development.parquet');

  const whole = [graph, system, { ...sample, trainShare: 1 }, forestFiles(graph)] as const;
  const rendered = isFineTuned(model) ? addRendering(...whole) : undefined;
  const ofChains = MODELS[model].reads === 'structure' ? addStructure(...whole) : rendered;
  const rows = ofChains
    ? addTokens(graph, place, ofChains, heldOutIds)
    : addTextsOrVectors(graph, system, pool, sample);
  const ids = output(ofChains ?? pool, 'ids.test.parquet');
  const learnt = {
    folds: folded.folds,
    rows: rows.development,
    ...(rendered && { pretrained: addEncoderSource(graph, rendering!.encoder, check).pretrained }),
  };

  const development = { ...folded, ...learnt };

  const addFold = (train: Point, point: number, fold: number) => {
    const at = `${place}/${points.length > 1 ? `point-${point + 1}/` : ''}fold-${fold + 1}`;
    const task = graph.task('fold', at, { model, train, fold, seed: TRIAL_SEED }, development, {
      rendered,
      chosen: sample.chosen,
    });
    return { history: output(task, 'history.json'), heldOut: output(task, 'held-out.parquet') };
  };
  // Any other fit takes seconds, so its whole grid is one task.
  const search = rendered
    ? graph.task(
        'join-folds',
        place,
        { seed: TRIAL_SEED },
        {
          ...folded,
          points: points.map((train, i) =>
            Array.from({ length: count }, (_, fold) => addFold(train, i, fold)),
          ),
        },
      )
    : graph.task('cross-validate', place, { model, train: points, seed: TRIAL_SEED }, development);
  const choice = output(search, 'choice.json');
  const chosen = { ...learnt, choice, heldOut: output(search, 'held-out.parquet') };
  const test = {
    rows: rows.test,
    ids,
    heldOutIds,
    ...(rendered && keepsEncoderFrozen(system) && { pretrained: learnt.pretrained }),
  };

  const runs = sample.seeds.map((seed) => {
    const at = `${place}/${seed === null ? 'run' : `seed-${seed}`}`;
    const task = graph.task('refit', at, { model, seed: seed ?? 0 }, chosen, { rendered });
    const files = addPrediction(graph, 'predict-refit', { model, place: at, task, rendered }, test);
    return { seed, task, ...files };
  });
  const inputs: SystemInputs = {
    statistics: output(pool, 'statistics.json'),
    ...(rendered && { truncation: output(rendered, 'statistics.json') }),
    trials: [],
    grid: output(search, 'grid.json'),
    folds: folded.folds,
    runs: runs.map(({ history, predictions, saved }) => ({ history, predictions, saved })),
  };

  const { resamples, bootstrapCurve: curve } = file;
  if (resamples && trainShare === 1 && isRefitted(system, resamples)) {
    const settings = { model, rounds: resamples.rounds, trainShare: resamples.trainShare, seed };
    const task = graph.task('resample', place, settings, {
      rows,
      groups: output(pool, 'groups.parquet'),
      choice,
    });
    inputs.resamples = output(task, 'resamples.json');
  }
  if (curve && trainShare === 1 && isRefitted(system, curve)) {
    const { rounds, shares } = curve;
    const settings = { model, rounds, shares, fixed: fixedOnCurve(file, system), seed };
    const task = graph.task('bootstrap-curve', place, settings, { rows, folds: folded.folds, ids, choice });
    inputs.curveDraws = output(task, 'draws.json');
  }
  return { inputs, runs, heldOutIds };
};

type Rows = Record<PoolPart, RowFile>;

function addTokens(graph: GraphBuilder, place: string, rendered: string, order: string): Rows {
  const splits = ['train', 'validation'].map((split) => ({
    tokens: output(rendered, `${split}.arrow`),
    ids: output(rendered, `ids.${split}.parquet`),
  }));
  const gather = graph.task(
    'gather',
    place,
    {},
    { splits, order },
    { folder: graph.placed('featurise', `${place}/pooled`) },
  );
  return {
    development: { tokens: output(gather, 'development.arrow') },
    test: { tokens: output(rendered, 'test.arrow') },
  };
}

/** Each item's text, or a vector from the user's file or from a frozen encoder. */
function addTextsOrVectors(
  graph: GraphBuilder,
  { rendering, vectors }: TrainedSystem,
  pool: string,
  { place, check }: Sample,
): Rows {
  const byPart = <T>(make: (part: PoolPart) => T) => ({
    development: make('development'),
    test: make('test'),
  });
  const texts = byPart((part) => ({ texts: output(pool, `texts.${part}.parquet`) }));
  if (vectors) {
    const task = graph.task(
      'import-vectors',
      place,
      {},
      {
        vectors: addFileSource(graph, `vectors/${place}`, vectors.path, 'vectors.path'),
        ...(vectors.ids && { ids: addFileSource(graph, `vector-ids/${place}`, vectors.ids, 'vectors.ids') }),
        items: byPart((part) => output(pool, `ids.${part}.parquet`)),
      },
    );
    return byPart((part) => ({ vectors: output(task, `${part}.arrow`) }));
  }
  if (!rendering) return texts;
  const { tokenizer, pretrained } = addEncoderSource(graph, rendering.encoder, check);
  return byPart((part) => {
    const at = `${place}/${part}`;
    const task = graph.task(
      'sentences',
      at,
      { maxTokens: rendering.maxTokens },
      { ...tokenizer, ...texts[part] },
    );
    return { vectors: addEmbedding(graph, at, pretrained, output(task, 'sentences.arrow')) };
  });
}
