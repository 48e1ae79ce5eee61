import { bySplit, MODELS } from '@threadwise/contracts';
import { keepsEncoderFrozen, type TrainedSystem } from '../file/systems.ts';
import { type InputsOf, isFineTuned } from '../tasks.ts';
import { addEncoderSource, holdoutFiles } from './data-files.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { output, type TaskNode } from './graph.ts';
import {
  addEmbedding,
  addPrediction,
  type AddProtocol,
  addRendering,
  addStructure,
  TRIAL_SEED,
} from './model-tasks.ts';

export const addHoldout: AddProtocol = (graph, system, sample) => {
  const { model, rendering, points } = system;
  const { place, trainShare, check } = sample;
  const features = rendering
    ? addRendering(graph, system, sample)
    : MODELS[model].reads === 'structure'
      ? addStructure(graph, system, sample)
      : graph.task('characters', place, { trainShare }, holdoutFiles(graph), { after: [check] });
  const tokens = bySplit((split) => output(features, `${split}.arrow`));
  const pretrained = rendering ? addEncoderSource(graph, rendering.encoder, check).pretrained : undefined;
  const vectors =
    MODELS[model].reads === 'vectors' &&
    bySplit((split) => addEmbedding(graph, `${place}/${split}`, pretrained!, tokens[split]));
  const rendered = isFineTuned(model) ? features : undefined;
  // All that a trial or a run is given of the data. The test split is not among it.
  const training = {
    labelling: output(graph.ingest, 'labelling.json'),
    train: tokens.train,
    validation: tokens.validation,
    ...(vectors && { vectors: { train: vectors.train, validation: vectors.validation } }),
    ...(rendered && { pretrained }),
  };
  const test = {
    rows: vectors ? { vectors: vectors.test } : { tokens: tokens.test },
    ...(rendered && keepsEncoderFrozen(system) && { pretrained }),
    ids: output(features, 'ids.test.parquet'),
    heldOutIds: output(features, 'ids.validation.parquet'),
  };
  // A quick fit tries its whole grid in one task.
  const { trials, chosen } = rendered ? addSearch(graph, system, place, training, rendered) : { trials: [] };
  const suffix = model === 'ngram' ? '-ngram' : '';
  const runs = sample.seeds.map((seed) => {
    const at = seed === null ? place : `${place}/seed-${seed}`;
    const settings = { model, train: rendered ? points[0]! : points, seed: seed ?? 0 };
    const task = graph.task(`train${suffix}`, at, settings, training, { chosen, rendered });
    return {
      seed,
      task,
      files: addPrediction(graph, `predict${suffix}`, { model, place: at, task, rendered }, test),
    };
  });
  return {
    inputs: { statistics: output(features, 'statistics.json'), trials, runs: runs.map(({ files }) => files) },
    runs: runs.map(({ seed, task, files }) => ({ seed, task, predictions: files.predictions })),
    heldOutIds: test.heldOutIds,
  };
};

/**
 * Adds a trial for each grid point, and the choice among them. With successive halving there are rounds: each
 * keeps the best 1 / factor of its trials for factor times as many epochs, and the last trains to the end.
 */
function addSearch(
  graph: GraphBuilder,
  { model, points, search }: TrainedSystem,
  place: string,
  inputs: InputsOf<'trial'>,
  rendered: string,
): { trials: string[]; chosen?: TaskNode['chosen'] } {
  const halving = search?.halving;
  const trials: string[] = [];
  let selection: string | undefined;
  const ranked = (rank: number) => (selection === undefined ? undefined : { selection, rank });
  for (let round = 0, left = points.length; left > 1; round++) {
    const keep = halving ? Math.ceil(left / halving.factor) : 1;
    const stopAfter = halving && keep > 1 ? halving.epochs * halving.factor ** round : null;
    const folder = `${place}/${halving ? `round-${round + 1}` : 'search'}`;
    const histories = points.slice(0, left).map((train, rank) => {
      const settings = { model, train, seed: TRIAL_SEED, stopAfter };
      return output(
        graph.task('trial', `${folder}/${rank + 1}`, settings, inputs, { chosen: ranked(rank), rendered }),
        'history.json',
      );
    });
    selection = output(graph.task('select', folder, { keep }, { histories }), 'selection.json');
    trials.push(...histories);
    left = keep;
  }
  return { trials, chosen: ranked(0) };
}
