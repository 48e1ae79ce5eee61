import { setImmediate } from 'node:timers/promises';
import { type DataSummary, type Forest, type Progress, UserError } from '@threadwise/contracts';
import { calibrate, decide } from '@threadwise/labels';
import { meanRow } from '@threadwise/lists';
import { chooseItems } from './choose-items.ts';
import { forestParts } from './forest-parts.ts';
import { type KeyName, messageKeys } from './message-keys.ts';
import { textsOf } from './model-rows.ts';
import type { NewData } from './new-data.ts';
import { openRuns, type RuntimeOptions } from './open-runs.ts';
import { createPresenter, type Prediction, type Skipped } from './prediction.ts';
import type { SavedModel } from './saved-model.ts';

export interface Classified {
  /** Thread by thread, each message before its replies. They are computed as they are read. */
  predictions: AsyncIterable<Prediction>;
  skipped: Skipped[];
  /** What was mended in reading, such as a reply whose parent is absent. */
  repairs: DataSummary['repairs'];
}

export interface Classifier {
  labels: string[];
  classify: (data: NewData, options?: { text?: boolean }) => Classified & { keys: KeyName[] };
  /** For items that have been chosen already. */
  predict: (forest: Forest, data?: Pick<NewData, 'vectors'>) => AsyncIterable<Prediction>;
  release: () => Promise<void>;
}

/** Composes the stages that trained the model: its renderer, its runs and their calibration. */
export async function openClassifier(
  saved: SavedModel,
  options: RuntimeOptions,
  progress?: (progress: Progress) => void,
): Promise<Classifier> {
  const { description, space, calibration } = saved;
  const runs = await openRuns(saved, options);
  const { names, present } = createPresenter(space, description.operatingPoints);

  async function* predict(
    forest: Forest,
    { vectors }: Pick<NewData, 'vectors'> = {},
    withText = false,
    forEachRow = (prediction: Prediction) => [prediction],
  ): AsyncIterable<Prediction> {
    const start = performance.now();
    const total = forest.items.length;
    let before = 0;
    for (const part of forestParts(forest)) {
      const ofRuns = await runs.probabilities({ forest: part, vectors }, (share) => {
        const done = before + share * part.items.length;
        const secondsLeft = (((performance.now() - start) / 1000) * (total - done)) / done;
        progress?.({
          activity: 'predicting',
          unit: 'item',
          done: Math.round(done),
          total,
          secondsLeft,
        });
      });
      const texts = textsOf(part);
      for (const [i, { id }] of part.items.entries()) {
        const own = meanRow(ofRuns.map((rows) => rows[i]!));
        const calibrated = calibrate(space, calibration, own);
        if (!calibrated.every(Number.isFinite)) throw noProbabilities(saved, id, vectors !== undefined);
        // The label is the one that the pipeline would score. Calibration has no say in it.
        const prediction = present(id, decide(space, own), calibrated);
        yield* forEachRow(withText ? { ...prediction, text: texts[i]! } : prediction);
      }
      before += part.items.length;
      await setImmediate(); // Lets signals and the caller's other work in.
    }
  }

  return {
    labels: names,
    classify(data, { text = false } = {}) {
      const { forest, skipped } = chooseItems(description, data);
      const { names: keys, forEachRow } = messageKeys(data);
      const predictions = predict(forest, data, text, forEachRow);
      return { predictions, skipped: skipped.flatMap(forEachRow), repairs: data.threads.repairs, keys };
    },
    predict,
    release: runs.release,
  };
}

function noProbabilities({ runs }: SavedModel, id: string, hasVector: boolean): UserError {
  return new UserError(
    `The model gives the message ${id} a probability that is not a number, so ${hasVector ? 'its vector is out of range, or ' : ''}` +
      `${runs[0]!.weights} or a file beside it is damaged. Copy the whole folder, or export it again.`,
  );
}
