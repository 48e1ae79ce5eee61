import { POOL_PARTS, SPLITS } from '@threadwise/contracts';
import { isWeights, type Output, type TaskRecord } from '@threadwise/store';
import type { TaskKind } from '../task-kinds.ts';

/** "text" holds message text, or enough to rebuild it. "open" holds none. */
type Content = 'open' | 'text';

const textOf = (parts: readonly string[]) => (name: string) =>
  Object.fromEntries(parts.map((part) => [name.replace('*', part), 'text' as const]));
const [textBySplit, textByPart] = [textOf(SPLITS), textOf(POOL_PARTS)];

/**
 * Every output that may cross to or from a remote. One that is not listed never leaves, and is never accepted.
 * The report is not listed: a browser runs its scripts, so each workspace makes its own, which takes seconds.
 * Nor is `calibrate`, which is as quick, and puts the ids of held-out items beside their true labels.
 */
const OUTPUTS: Partial<Record<TaskKind, Record<string, Content>>> = {
  ingest: {
    ...textBySplit('messages.*.parquet'),
    ...textBySplit('items.*.parquet'),
    'scored.validation.parquet': 'text',
    'seen.test.parquet': 'text',
    'threads.parquet': 'text',
    'summary.json': 'open',
    'labelling.json': 'open',
  },
  'import-predictions': { 'predictions.parquet': 'open' },
  tokenise: textBySplit('tokens.*.arrow'),
  featurise: {
    ...textBySplit('*.arrow'),
    ...textBySplit('rendered.*.parquet'),
    'ids.validation.parquet': 'text',
    'statistics.json': 'open',
  },
  characters: { ...textBySplit('*.arrow'), 'ids.validation.parquet': 'text', 'statistics.json': 'open' },
  pool: {
    ...textByPart('ids.*.parquet'),
    ...textByPart('texts.*.parquet'),
    'folds.parquet': 'open',
    'groups.parquet': 'open',
    'statistics.json': 'open',
  },
  sentences: { 'sentences.arrow': 'text' },
  // Much of a text can be recovered from its vector.
  'import-vectors': textByPart('*.arrow'),
  embed: { 'vectors.arrow': 'text' },
  trial: { 'history.json': 'open' },
  select: { 'selection.json': 'open' },
  train: {
    'held-out.parquet': 'open',
    'history.json': 'open',
    'model.json': 'open',
    'model.safetensors': 'open',
  },
  // These weights hold the vocabulary of n-grams.
  'train-ngram': {
    'held-out.parquet': 'open',
    'history.json': 'open',
    'model.json': 'open',
    'model.safetensors': 'text',
  },
  predict: { 'predictions.parquet': 'open' },
  'predict-ngram': { 'predictions.parquet': 'open' },
  'cross-validate': { 'choice.json': 'open', 'grid.json': 'open', 'held-out.parquet': 'open' },
  // The weights of logistic regression and fastText hold their vocabulary.
  refit: {
    'held-out.parquet': 'open',
    'history.json': 'open',
    'model.json': 'open',
    'model.safetensors': 'text',
  },
  'predict-refit': { 'predictions.parquet': 'open' },
  resample: { 'resamples.json': 'open' },
  'bootstrap-curve': { 'draws.json': 'open' },
  evaluate: { 'results.json': 'open', 'examples.json': 'text' },
};

function contentsOf(kind: string): Map<string, Content> {
  return new Map(Object.entries(OUTPUTS[kind as TaskKind] ?? {}));
}

export function isShared(kind: string): boolean {
  return contentsOf(kind).size > 0;
}

/** Whether only `push --text` sends the weights of this kind of task. */
export function hasPrivateWeights(kind: string): boolean {
  return contentsOf(kind).get('model.safetensors') === 'text';
}

/** Whether a record names just the files that its kind of task writes. Nothing else can then reach artifacts/. */
export function hasKnownOutputs({ ingredients, outputs }: TaskRecord): boolean {
  const names = [...contentsOf(ingredients.kind).keys()].sort();
  return names.length > 0 && JSON.stringify(outputs.map(({ name }) => name).sort()) === JSON.stringify(names);
}

/** The outputs that may be pushed. Undefined if the rest would be of no use without those that must stay. */
export function outputsToShare(record: TaskRecord, withText: boolean): Output[] | undefined {
  if (!hasKnownOutputs(record)) return undefined;
  const contents = contentsOf(record.ingredients.kind);
  const mayLeave = ({ name }: Output) => withText || contents.get(name) === 'open';
  const usable = record.outputs.every((output) => mayLeave(output) || isWeights(output.name));
  return usable ? record.outputs.filter(mayLeave) : undefined;
}
