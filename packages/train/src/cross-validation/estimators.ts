import { join } from 'node:path';
import {
  codePoints,
  type CrossValidatedModel,
  type LabelSpace,
  MTL_MODEL,
  POOL_TEXTS,
  readJson,
  readParquet,
  readVectors,
  type TaskContext,
  writeJson,
} from '@threadwise/contracts';
import {
  type Alphas,
  createMtl,
  type FastTextSettings,
  fitFastText,
  fitLogistic,
  type LogisticSettings,
  predictFastText,
  predictLogistic,
  readFastText,
  readLogistic,
  readMtlWeights,
  writeFastText,
  writeLogistic,
  writeSafetensors,
} from '@threadwise/models';
import type { Weights } from '@threadwise/autograd';

export interface Examples<Row = unknown> {
  rows: Row[];
  labels: string[];
}

export interface Fitted<Row = unknown> {
  space: LabelSpace;
  /** Each row's probability in each column of the space. */
  predict(rows: Row[]): Promise<number[][]> | number[][];
  /** Writes model.json and model.safetensors. */
  save(folder: string): Promise<void>;
}

/** All that the protocol knows of a model. A `Row` is what the model reads of one item. */
export interface Estimator<Row = unknown, Settings = unknown> {
  read(features: string): Promise<Row[]>;
  /** A model for each point, in order. Logistic regression shares work between them. */
  fit(
    space: LabelSpace,
    examples: Examples<Row>,
    points: Settings[],
    seed: number,
  ): Iterable<Fitted<Row>> | AsyncIterable<Fitted<Row>>;
  load(files: { model: string; weights: string }): Promise<Fitted<Row>>;
}

const ESTIMATORS: Record<CrossValidatedModel, (context: TaskContext) => Estimator> = {
  logistic: (): Estimator<Int32Array, LogisticSettings> => {
    const fitted = asFitted(predictLogistic, writeLogistic);
    return {
      read: readCodePoints,
      fit: (space, { rows, labels }, points) => fitLogistic(space, rows, labels, points).map(fitted),
      load: (files) => readLogistic(files).then(fitted),
    };
  },

  fasttext: (): Estimator<Int32Array, FastTextSettings> => {
    const fitted = asFitted(predictFastText, writeFastText);
    return {
      read: readCodePoints,
      *fit(space, { rows, labels }, points, seed) {
        for (const point of points) yield fitted(fitFastText(space, rows, labels, point, seed));
      },
      load: (files) => readFastText(files).then(fitted),
    };
  },

  mtl: ({ threads }): Estimator<Float32Array, Alphas> => {
    // The nets are too small to gain from a GPU. Their sessions end with the task's process.
    const mtl = createMtl({ device: 'cpu', threads: threads ?? 1 });
    const fitted = (space: LabelSpace, width: number, weights: Weights): Fitted<Float32Array> => ({
      space,
      predict: (rows) => mtl.predict(space, weights, rows),
      async save(folder) {
        await writeJson(join(folder, 'model.json'), MTL_MODEL, { space, width });
        await writeSafetensors(join(folder, 'model.safetensors'), weights);
      },
    });
    return {
      read: readVectors,
      async *fit(space, { rows, labels }, points, seed) {
        for (const point of points)
          yield fitted(space, rows[0]!.length, await mtl.fit(space, rows, labels, { ...point, seed }));
      },
      async load(files) {
        const { space, width } = await readJson(files.model, MTL_MODEL);
        return fitted(space, width, await readMtlWeights(files.weights, space, width));
      },
    };
  },
};

export function createEstimator(model: CrossValidatedModel, context: TaskContext): Estimator {
  return ESTIMATORS[model](context);
}

function asFitted<Model extends { space: LabelSpace }>(
  predict: (model: Model, texts: Int32Array[]) => number[][],
  write: (folder: string, model: Model) => Promise<void>,
): (model: Model) => Fitted<Int32Array> {
  return (model) => ({
    space: model.space,
    predict: (texts) => predict(model, texts),
    save: (folder) => write(folder, model),
  });
}

async function readCodePoints(path: string): Promise<Int32Array[]> {
  const texts = await readParquet(path, POOL_TEXTS);
  return texts.map(({ text }) => codePoints(text));
}
