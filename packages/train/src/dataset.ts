import {
  EXAMPLES,
  LABELLING,
  type Labelling,
  readJson,
  readTokens,
  unpackSequences,
  UserError,
} from '@threadwise/contracts';

export interface Example {
  tokens: Int32Array;
  label: string;
}

export interface Dataset {
  labelling: Labelling;
  train: Example[];
  /** It may hold labels that training lacks. */
  validation: Example[];
}

export interface DatasetFiles {
  labelling: string;
  train: string;
  validation: string;
}

export async function readDataset(files: DatasetFiles): Promise<Dataset> {
  const labelling = await readJson(files.labelling, LABELLING);
  const train = await readExamples(files.train);
  const validation = await readExamples(files.validation);
  const distinct = new Set(labelsOf(train)).size;
  if (distinct < 2) {
    const kinds = labelling.task === 'single-label' ? 'classes' : 'combinations of labels';
    throw new UserError(
      `Training needs two ${kinds} or more, and its ${train.length} items have ${distinct}. ` +
        'Add labelled threads, or raise the smallest share of the learning curve.',
    );
  }
  if (validation.length === 0) {
    throw new UserError('The validation split is empty. Add labelled threads, or set data.split.');
  }
  return { labelling, train, validation };
}

export const labelsOf = (examples: readonly Example[]): string[] => examples.map(({ label }) => label);
export const tokensOf = (examples: readonly Example[]): Int32Array[] => examples.map(({ tokens }) => tokens);

async function readExamples(path: string): Promise<Example[]> {
  const table = await readTokens(path, EXAMPLES);
  return unpackSequences(table).map((tokens, i) => ({ tokens, label: table.label[i]! }));
}
