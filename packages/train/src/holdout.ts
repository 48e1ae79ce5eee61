import { join } from 'node:path';
import {
  EXAMPLES,
  HISTORY,
  type History,
  LABELLING,
  type Task,
  type TaskContext,
  UserError,
} from '@threadwise/contracts';
import { labelSpace, tuneAndScore } from '@threadwise/labels';
import { argmax } from '@threadwise/lists';
import { type Examples, type ModelKind, type Pretrained, withRuntime } from '@threadwise/models';
import { readJson, readTokens, readVectors, unpackSequences, writeJson } from '@threadwise/tables';
import { type OfModel, type Point, writeHeldOut } from './task-files.ts';

/** The holdout protocol: fit on the training split, and choose on the validation split. */

export interface HoldoutSettings extends OfModel {
  /** One point, or several with one head to choose among. */
  train: Point | Point[];
  seed: number;
  stopAfter?: number | null;
}

export interface HoldoutInputs {
  labelling: string;
  /** Tables of EXAMPLES. */
  train: string;
  validation: string;
  /** In the same order, for a kind that reads them in place of the tables' tokens. */
  vectors?: Record<'train' | 'validation', string>;
  pretrained?: Pretrained;
}

/** Writes the best model, its history.json, and its probabilities for the validation items. */
export const holdOut =
  (kind: ModelKind): Task<HoldoutSettings, HoldoutInputs> =>
  async (settings, inputs, out, context) => {
    const { model, history, truth, probabilities } = await fitBest(kind, settings, inputs, context);
    await writeJson(join(out, 'history.json'), HISTORY, history);
    await kind.save(model, out);
    await writeHeldOut(out, truth, probabilities);
  };

/** Keeps only the history, to score one point of a search. */
export const trial =
  (kind: ModelKind): Task<HoldoutSettings, HoldoutInputs> =>
  async (settings, inputs, out, context) => {
    const { history } = await fitBest(kind, settings, inputs, context);
    await writeJson(join(out, 'history.json'), HISTORY, history);
  };

/** A tie goes to the earlier point. */
function fitBest(
  kind: ModelKind,
  { train: given, seed, stopAfter }: HoldoutSettings,
  inputs: HoldoutInputs,
  context: TaskContext,
) {
  return withRuntime(context, async (runtime) => {
    const points = [given].flat();
    const { labelling, train, validation } = await readSplits(inputs);
    const space = labelSpace(labelling, points[0]!.head, train.labels);
    const lesson = { space, train, validation, pretrained: inputs.pretrained, seed, stopAfter };
    const tried = [];
    for await (const fit of kind.fit(lesson, points, runtime)) {
      const point: Point = points[tried.length]!;
      const probabilities = fit.validated ?? (await kind.predict(fit.model, validation.rows, runtime));
      const tuned = tuneAndScore(space, point.thresholds, validation.labels, probabilities);
      const history: History = {
        seed,
        settings: point,
        epochs: [],
        bestEpoch: null,
        ...fit.history,
        validationScore: tuned.score,
      };
      tried.push({
        model: { ...fit.model, space: tuned.space },
        history,
        truth: validation.labels,
        probabilities,
      });
    }
    return tried[argmax(tried.map(({ history }) => history.validationScore))]!;
  });
}

async function readSplits(files: HoldoutInputs) {
  const read = async (split: 'train' | 'validation'): Promise<Examples> => {
    const table = await readTokens(files[split], EXAMPLES);
    return {
      rows: files.vectors ? await readVectors(files.vectors[split]) : unpackSequences(table),
      labels: table.label,
    };
  };
  const labelling = await readJson(files.labelling, LABELLING);
  const [train, validation] = [await read('train'), await read('validation')];
  if (new Set(train.labels).size < 2) {
    throw new UserError(
      `Training needs two ${labelling.task === 'single-label' ? 'classes' : 'combinations of labels'} or more, and its ${train.rows.length} items have ${new Set(train.labels).size}. ` +
        'Add labelled threads, or raise the smallest share of the learning curve.',
    );
  }
  if (validation.rows.length === 0)
    throw new UserError('The validation split is empty. Add labelled threads, or set data.split.');
  return { labelling, train, validation };
}
