import { compareText, EXAMPLES, readTokens, unpackSequences, UserError } from '@threadwise/contracts';
import { confusionMatrix, f1Scores } from '@threadwise/metrics';

export interface Example {
  tokens: Int32Array;
  /** An index into the classes. In validation, a label that training lacks gets one beyond them. */
  target: number;
}

export interface Dataset {
  /** The labels of the training split, sorted. */
  classes: string[];
  train: Example[];
  validation: Example[];
}

export interface DatasetFiles {
  train: string;
  validation: string;
}

export async function readDataset(files: DatasetFiles): Promise<Dataset> {
  const train = await readTokens(files.train, EXAMPLES);
  const validation = await readTokens(files.validation, EXAMPLES);
  const classes = [...new Set(train.label)].sort(compareText);
  if (classes.length < 2) {
    throw new UserError(
      `Training needs two classes or more, and its ${train.label.length} items have ${classes.length}. ` +
        'Add labelled threads, or raise the smallest share of the learning curve.',
    );
  }
  if (validation.label.length === 0) {
    throw new UserError('The validation split is empty. Add labelled threads, or set data.split.');
  }
  const targets = new Map([...new Set([...classes, ...validation.label])].map((label, i) => [label, i]));
  const examples = (table: typeof train) =>
    unpackSequences(table).map((tokens, i) => ({ tokens, target: targets.get(table.label[i]!)! }));
  return { classes, train: examples(train), validation: examples(validation) };
}

/** The first of the largest. */
export function argmax(values: readonly number[]): number {
  return values.reduce((best, value, i) => (value > values[best]! ? i : best), 0);
}

export function validationScore(
  { classes, validation }: Dataset,
  probabilities: readonly number[][],
): number {
  const truth = validation.map(({ target }) => target);
  const labelCount = truth.reduce((count, target) => Math.max(count, target + 1), classes.length);
  return f1Scores(confusionMatrix(truth, probabilities.map(argmax), labelCount)).macro;
}
