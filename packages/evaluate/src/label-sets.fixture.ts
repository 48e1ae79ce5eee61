import { MULTILABEL } from '@threadwise/contracts';
import { dialogues, recordOf, type RecordOptions, testSetOf } from './experiment.fixture.ts';
import type { SystemRecord, TestSet } from './experiment.ts';

export const json = (labels: string[][]) => labels.map((parts) => JSON.stringify(parts));

/** Texts with no replies, whose true labels are `truth`. */
export function textsOf(truth: string[][], labelling = MULTILABEL): TestSet {
  const texts = dialogues(truth.length, 0);
  return testSetOf(texts, texts.flat(), [...truth.keys()], json(truth), labelling);
}

/** A cross-validated system with a run for each list of labels. */
export function system(
  name: string,
  set: TestSet,
  runs: string[][][],
  options: RecordOptions = {},
): SystemRecord {
  const numbered = runs.map((labels) => json(labels).map((label) => set.index.numberOf(label)!));
  const blanks = { input: null, encoder: null, maxTokens: null };
  return recordOf(name, numbered, { model: 'fasttext', folds: 5, ...blanks, ...options });
}
