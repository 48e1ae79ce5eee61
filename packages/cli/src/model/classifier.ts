import { setImmediate } from 'node:timers/promises';
import {
  codePoints,
  type DataSummary,
  decide,
  type Feature,
  type Forest,
  INPUT_NEEDS,
  lacking,
  type ModelDescription,
  type Progress,
  readsVectors,
  UserError,
} from '@threadwise/contracts';
import { createRenderer } from '@threadwise/featurise';
import { calibrate } from '@threadwise/models';
import { openRuns, type RuntimeOptions } from '@threadwise/train';
import { forestParts } from './forest-parts.ts';
import { type KeyName, messageKeys } from './message-keys.ts';
import type { NewData } from './new-data.ts';
import { createPresenter, type Prediction, type Skipped } from './prediction.ts';
import type { SavedModel } from './saved-model.ts';

/** Items that are rendered and scored at a time. It bounds memory, and leaves room to batch them by length. */
const PART_SIZE = 512;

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
  release: () => Promise<void>;
}

/** Composes the stages that trained the model: its renderer, its runs and their calibration. */
export async function openClassifier(
  saved: SavedModel,
  options: RuntimeOptions,
  progress?: (progress: Progress) => void,
): Promise<Classifier> {
  const { description, space, calibration } = saved;
  const sequencesOf = await createSequencer(saved);
  const runs = await openRuns(description.kind, saved, options);
  const { names, present } = createPresenter(space);

  async function* predict(
    forest: Forest,
    { vectors }: NewData,
    withText: boolean,
    forEachRow: (prediction: Prediction) => Prediction[],
  ): AsyncIterable<Prediction> {
    const start = performance.now();
    const total = forest.items.length;
    let before = 0;
    for (const part of forestParts(forest, PART_SIZE)) {
      const queries = {
        sequences: await sequencesOf(part),
        vectors: vectors && part.items.map(({ id }) => vectors.get(id)!),
      };
      const rows = await runs.probabilities(queries, (share) => {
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
        // The label is the one that the pipeline would score. Calibration has no say in it.
        const prediction = present(id, decide(space, rows[i]!), calibrate(space, calibration, rows[i]!));
        yield* forEachRow(withText ? { ...prediction, text: texts[i]! } : prediction);
      }
      before += part.items.length;
      await setImmediate(); // Lets signals and the caller's other work in.
    }
  }

  return {
    labels: names,
    classify(data, { text = false } = {}) {
      const { forest, leftOut, repairs } = data.threads;
      const skipped = [...leftOut];
      const items = forest.items.filter(({ id }) => {
        const reason = whySkipped(description, data, id);
        if (reason !== null) skipped.push({ id, reason });
        return reason === null;
      });
      if (items.length > 0) checkNeeds(description, data);
      const { names: keys, forEachRow } = messageKeys(data);
      const predictions = predict({ ...forest, items }, data, text, forEachRow);
      return { predictions, skipped: skipped.flatMap(forEachRow), repairs, keys };
    },
    release: runs.release,
  };
}

async function createSequencer({ description: { rendering }, tokenizer }: SavedModel) {
  const render = rendering && (await createRenderer(tokenizer!, { ...rendering, control: null }));
  return async (forest: Forest): Promise<Int32Array[]> =>
    render
      ? Array.from(await render(forest, 'test'), ({ tokens }) => tokens)
      : textsOf(forest).map(codePoints);
}

function textsOf({ messages, items }: Forest): string[] {
  const texts = new Map(messages.map(({ id, text }) => [id, text]));
  return items.map(({ message }) => texts.get(message)!);
}

function needsOf({ rendering }: ModelDescription): readonly Feature[] {
  return INPUT_NEEDS[rendering?.input ?? 'single'];
}

function whySkipped(description: ModelDescription, { threads, vectors }: NewData, id: string): string | null {
  if (vectors && !vectors.has(id)) return 'It has no vector.';
  // Where nothing has a parent, ingest takes every text for an item. A model of replies cannot.
  const readsReplies = needsOf(description).includes('replies') && description.data.targets !== 'all';
  return readsReplies && !threads.features.includes('replies')
    ? 'It is an initial claim, and the model reads replies in their thread.'
    : null;
}

function checkNeeds(description: ModelDescription, { threads, source, vectors }: NewData): void {
  const { system } = description;
  if (readsVectors(description) !== (vectors !== undefined)) {
    throw new UserError(
      vectors
        ? `The system ${system} reads the messages themselves. Leave the vectors out.`
        : `The system ${system} was trained on vectors made elsewhere. Give those of the new messages with ` +
            "--vectors, or with classifyFile's `vectors`.",
    );
  }
  const missing = lacking(['replies', ...threads.features], needsOf(description));
  if (missing.length === 0) return;
  throw new UserError(
    `${source} has no ${missing.join(' and no ')}, which the system ${system} reads. ` +
      'Add them, or choose a system whose input does without.',
  );
}
