import { join } from 'node:path';
import {
  decide,
  ENCODER_MODEL,
  HISTORY,
  ITEMS,
  QUERIES,
  readJson,
  readParquet,
  readTokens,
  trainSettingsSchema,
  unpackSequences,
} from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { scoresOf, tallyLabels } from '@threadwise/metrics';
import { initialWeights, probabilities } from '@threadwise/models';
import { readManifest } from '@threadwise/pipeline';
import { classWeights, type Example, labelsOf, readDataset, settle } from '@threadwise/train';

export type FinishedRun = Awaited<ReturnType<typeof readFinishedRun>>;

/** What it takes to train a run again: its data, its settings, and the weights that it started from. */
export async function readFinishedRun([folder = '', task]: string[]) {
  const { tasks, evaluated } = await readManifest(folder);
  const run = evaluated?.runs.find((run) => run.task === task);
  if (!run?.tokens?.encoder)
    throw new Error(
      "Name a pipeline's folder under artifacts/, and a fine-tuning task such as train/pair/seed-100.",
    );
  const keyIn = (list: { id: string; key: string }[]) => list.find(({ id }) => id === task)?.key;
  if (keyIn(tasks) !== keyIn(evaluated!.tasks)) throw new Error(`Run the pipeline of ${folder} to its end.`);
  const [ingested, featurised] = [join(folder, run.ingest), join(folder, run.tokens.task)];
  const model = await readJson(join(folder, run.task, 'model.json'), ENCODER_MODEL);
  const history = await readJson(join(folder, run.task, 'history.json'), HISTORY);
  const { space } = model;
  const settings = settle(trainSettingsSchema.parse(history.settings), model.encoder, space.labelling);
  const isConstant = settings.schedule === 'constant' && settings.warmup === 0;
  if (
    space.kind !== 'classes' ||
    model.output !== 'double-softmax' ||
    model.pooling !== 'first' ||
    !isConstant
  )
    throw new Error("PyTorch's side has only the paper's recipe, for one label an item.");

  const dataset = await readDataset({
    labelling: join(ingested, 'labelling.json'),
    train: join(featurised, 'train.arrow'),
    validation: join(featurised, 'validation.arrow'),
  });
  const encoder = await resolveEncoder(run.tokens.encoder, { base: process.cwd() });
  const startFrom = (seed: number) => initialWeights(model, encoder.weights, seed);
  const labelsIn = (logits: number[][]) => logits.map((row) => decide(space, probabilities(space, row)));
  function scoresOn(examples: Example[], logits: number[][]) {
    const { index, tally } = tallyLabels(space.labelling, labelsOf(examples), labelsIn(logits));
    const { score, classF1 } = scoresOf(index, tally);
    return { score, byClass: index.classes.map(({ name }, c) => ({ name, f1: classF1[c]! })) };
  }
  return {
    model,
    history,
    settings,
    dataset,
    readTest: () => readTest(ingested, featurised),
    encoder,
    classes: space.classes,
    seed: history.seed,
    start: await startFrom(history.seed),
    startFrom,
    weightOf: classWeights(dataset.train, settings.sampling, 'train'),
    labelsIn,
    scoresOn,
  };
}

/** Featurise leaves the test items' labels out, so they come from ingest. */
async function readTest(ingested: string, featurised: string): Promise<Example[]> {
  const items = await readParquet(join(ingested, 'items.test.parquet'), ITEMS);
  const labels = new Map(items.map(({ id, label }) => [id, label]));
  const queries = await readTokens(join(featurised, 'test.arrow'), QUERIES);
  return unpackSequences(queries).map((tokens, i) => ({ tokens, label: labels.get(queries.id[i]!)! }));
}
