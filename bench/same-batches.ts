/** Trains a finished run's first epochs again, here and in PyTorch. docs/results.md has the method. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Weights } from '@threadwise/autograd';
import { decide, ENCODER_MODEL, HISTORY, readJson, trainSettingsSchema } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { taskScore } from '@threadwise/metrics';
import { initialWeights, probabilities, WORD_TABLE, writeSafetensors } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import * as z from 'zod';
import { taskEnvironment } from '../packages/pipeline/src/machine/task-environment.ts';
import { type Example, labelsOf, readDataset, tokensOf } from '../packages/train/src/dataset.ts';
import { createLearner } from '../packages/train/src/learner.ts';
import { chunks } from '../packages/train/src/micro-batches.ts';
import { classWeights, sampleEpoch } from '../packages/train/src/sampling.ts';
import { createScorer } from '../packages/train/src/scorer.ts';
import { settle } from '../packages/train/src/settle.ts';

/** Each step's loss, and the validation items' logits after the last. */
interface Outcome {
  losses: number[];
  logits: number[][];
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    encoder: { type: 'string', default: 'FacebookAI/roberta-base' },
    epochs: { type: 'string', default: '1' },
    python: { type: 'string', default: 'python3' },
  },
});
const [run, examples] = positionals;
if (run === undefined || examples === undefined)
  throw new Error("Name a run's folder under train/, and its input's folder under featurise/.");
const epochs = z.coerce.number().int().positive().parse(flags.epochs);

const model = await readJson(join(run, 'model.json'), ENCODER_MODEL);
const { seed, settings: recorded } = await readJson(join(run, 'history.json'), HISTORY);
const used = trainSettingsSchema.parse(recorded);
const { space } = model;
const isConstant = used.schedule === 'constant' && used.warmup === 0;
if (space.kind !== 'classes' || model.output !== 'double-softmax' || model.pooling !== 'first' || !isConstant)
  throw new Error("PyTorch's side has only the paper's recipe, for one label an item.");
// The two sides could not draw the same masks.
const settings = settle({ ...used, dropout: 0, encoderDropout: 0 }, model.encoder, space.labelling);

const { train, validation } = await readDataset({
  labelling: join(examples, '../../ingest/labelling.json'),
  train: join(examples, 'train.arrow'),
  validation: join(examples, 'validation.arrow'),
});
const batches = Array.from({ length: epochs }, (_, i) =>
  chunks(sampleEpoch(train, settings.sampling, createRandom(seed, 'epoch', i + 1)), settings.batchSize),
).flat();
const weightOf = classWeights(train, settings.sampling, 'train');
const encoder = await resolveEncoder(flags.encoder, { base: process.cwd() });
const start = await initialWeights(model, encoder.weights, seed);

const { labelling, classes } = space;
const reference = await inPytorch(8);
console.log(`${batches.length} steps. PyTorch's validation macro-F1 is ${scoreOf(reference)}.`);
compare('threadwise', await inThreadwise());
// The same sums in another order: what rounding alone does to a run.
compare('PyTorch in smaller micro-batches', await inPytorch(6));

function compare(name: string, outcome: Outcome): void {
  const [found, expected] = [labelsIn(outcome), labelsIn(reference)];
  const differing = found.filter((label, i) => label !== expected[i]).length;
  const lossGaps = outcome.losses.map((loss, i) => Math.abs(loss - reference.losses[i]!).toExponential(0));
  console.log(
    `\n${name}: validation macro-F1 ${scoreOf(outcome)}; ${differing} of ${found.length} labels differ.`,
  );
  console.log(`  Difference in each step's loss: ${lossGaps.join(' ')}`);
}

function labelsIn({ logits }: Outcome): string[] {
  return logits.map((row) => decide(space, probabilities(space, row)));
}

function scoreOf(outcome: Outcome): string {
  return taskScore(labelling, labelsOf(validation), labelsIn(outcome)).toFixed(1);
}

async function inThreadwise(): Promise<Outcome> {
  const rateAt = () => settings.learningRate;
  const setup = { model, weights: start, examples: train, weightOf, settings, seed, rateAt };
  const learner = await createLearner(setup, { device: 'cpu' });
  const losses = await learner.learn(batches);
  const scorer = await createScorer(model, start, { device: 'cpu' });
  const logits = await scorer.logits(learner.weights(), tokensOf(validation));
  await learner.release();
  await scorer.release();
  return { losses, logits };
}

async function inPytorch(microBatch: number): Promise<Outcome> {
  const plain = ({ tokens, label }: Example) => ({ tokens: [...tokens], target: classes.indexOf(label) });
  const scratch = mkdtempSync(join(tmpdir(), 'threadwise-'));
  try {
    const work = {
      ...settings,
      microBatch,
      folder: dirname(encoder.config),
      classWeights: classes.map(weightOf),
      batches: batches.map((batch) => batch.map(plain)),
      validation: validation.map(plain),
    };
    writeFileSync(join(scratch, 'work.json'), JSON.stringify(work));
    await writeSafetensors(join(scratch, 'drawn.safetensors'), drawnWeights());
    const printed = execFileSync(flags.python, [join(import.meta.dirname, 'pytorch_steps.py'), scratch], {
      env: taskEnvironment(),
      encoding: 'utf8',
      maxBuffer: Infinity,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    return JSON.parse(printed) as Outcome;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** The weights that come from the seed. PyTorch reads the pretrained ones for itself. */
function drawnWeights(): Weights {
  const { vocab_size: words, hidden_size: width } = model.encoder;
  const data = start.get(WORD_TABLE)!.data.slice(words * width);
  const head = [...start].filter(([name]) => name.startsWith('head.'));
  return new Map(head).set('markers', { data, shape: [data.length / width, width] });
}
