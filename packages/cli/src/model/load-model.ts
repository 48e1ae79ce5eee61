import type { DataSettings, Labelling } from '@threadwise/contracts';
import { type ThreadMessage, threadsOf } from '@threadwise/ingest';
import type { RuntimeOptions } from '@threadwise/train';
import { type Classified, openClassifier } from './classifier.ts';
import { readNewData, type ReadOptions } from './new-data.ts';
import type { Prediction } from './prediction.ts';
import { findModel, type ModelChoice } from './saved-model.ts';

export type LoadOptions = ModelChoice & RuntimeOptions;

export interface FileOptions extends ReadOptions {
  /** Gives each prediction its message's text, as masked for the model. */
  text?: boolean;
}

export interface Model {
  /** Its row in the pipeline's results. */
  readonly system: string;
  readonly task: Labelling['task'];
  /** The keys of each prediction's probabilities. */
  readonly labels: readonly string[];
  /** Classifies the messages of one or more threads, given in any order. */
  classify: (
    messages: readonly ThreadMessage[],
  ) => Promise<Omit<Classified, 'predictions'> & { predictions: Prediction[] }>;
  /** A path is read as the training data was. Settings are those of a pipeline file's `data:`. */
  classifyFile: (data: string | DataSettings, options?: FileOptions) => Promise<Classified>;
  /** Frees the runtime's memory. The model cannot be used afterwards. */
  release: () => Promise<void>;
}

/** Loads a folder that `export` wrote, or a system of a pipeline's last run: by default its best on validation. */
export async function loadModel(nameOrFolder: string, options: LoadOptions = {}): Promise<Model> {
  const saved = await findModel(nameOrFolder, options);
  const { labels, classify, release } = await openClassifier(saved, options);
  return {
    system: saved.description.system,
    task: saved.space.labelling.task,
    labels,
    async classify(messages) {
      const classified = classify({
        threads: threadsOf(messages, saved.description.data),
        source: 'The thread',
      });
      const predictions: Prediction[] = [];
      for await (const prediction of classified.predictions) predictions.push(prediction);
      return { predictions, skipped: classified.skipped, repairs: classified.repairs };
    },
    async classifyFile(data, fileOptions = {}) {
      const { predictions, skipped, repairs } = classify(
        await readNewData(saved, data, fileOptions),
        fileOptions,
      );
      return { predictions, skipped, repairs };
    },
    release,
  };
}
