import type { DataSettings, Labelling } from '@threadwise/contracts';
import type { ThreadMessage } from '@threadwise/ingest';
import { type Classified, openClassifier } from './classifier.ts';
import { readNewData, type ReadOptions } from './new-data.ts';
import type { RuntimeOptions } from './open-runs.ts';
import { type Answer, answerAll, type ClassifyOptions, prepare } from './requests.ts';
import type { SavedModel } from './saved-model.ts';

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
  classify: (messages: readonly ThreadMessage[], options?: ClassifyOptions) => Promise<Answer>;
  /** A path is read as the training data was. Settings are those of a pipeline file's `data:`. */
  classifyFile: (data: string | DataSettings, options?: FileOptions) => Promise<Classified>;
  /** Frees the runtime's memory. The model cannot be used afterwards. */
  release: () => Promise<void>;
}

export async function openModel(saved: SavedModel, options: RuntimeOptions): Promise<Model> {
  const classifier = await openClassifier(saved, options);
  const { labels, classify, release } = classifier;
  return {
    system: saved.description.system,
    task: saved.space.labelling.task,
    labels,
    classify: async (messages, { only } = {}) =>
      (await answerAll(classifier, [prepare(saved, { messages, only })]))[0]!,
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
