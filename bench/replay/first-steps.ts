/** Trains a finished run's first epochs again without dropout, here and in PyTorch. docs/results.md has the method. */
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { tokensOf } from '../../packages/train/src/dataset.ts';
import { createLearner } from '../../packages/train/src/learner.ts';
import { epochBatches } from '../../packages/train/src/sampling.ts';
import { createScorer } from '../../packages/train/src/scorer.ts';
import { readFinishedRun } from './finished-run.ts';
import { startPytorch } from './pytorch-learner.ts';

/** Each step's loss, and the validation items' logits after the last. */
interface Outcome {
  losses: number[];
  logits: number[][];
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string', default: 'python3' }, epochs: { type: 'string', default: '1' } },
});
const epochs = z.coerce.number().int().positive().parse(flags.epochs);
const run = await readFinishedRun(positionals);
const { seed } = run.history;
const { train, validation } = run.dataset;
// The two sides could not draw the same masks.
const settings = { ...run.settings, dropout: 0, encoderDropout: 0 };
const batches = Array.from({ length: epochs }, (_, i) => epochBatches(train, settings, seed, i + 1)).flat();

const reference = await inPytorch();
console.log(`${batches.length} steps. PyTorch's validation macro-F1 is ${scoreOf(reference)}.`);
compare('threadwise', await inThreadwise());
// The same sums in another order: what rounding alone does to a run.
compare('PyTorch in smaller micro-batches', await inPytorch(6));

function compare(name: string, outcome: Outcome): void {
  const [found, expected] = [run.labelsIn(outcome.logits), run.labelsIn(reference.logits)];
  const differing = found.filter((label, i) => label !== expected[i]).length;
  const lossGaps = outcome.losses.map((loss, i) => Math.abs(loss - reference.losses[i]!).toExponential(0));
  console.log(
    `\n${name}: validation macro-F1 ${scoreOf(outcome)}; ${differing} of ${found.length} labels differ.`,
  );
  console.log(`  Difference in each step's loss: ${lossGaps.join(' ')}`);
}

function scoreOf({ logits }: Outcome): string {
  return run.scoresOn(validation, logits).score.toFixed(1);
}

async function inThreadwise(): Promise<Outcome> {
  const { model, start, weightOf } = run;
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

async function inPytorch(microBatch?: number): Promise<Outcome> {
  const learner = await startPytorch({ ...run, settings }, flags.python, microBatch);
  const outcome = { losses: await learner.learn(batches), logits: await learner.logits(validation) };
  learner.release();
  return outcome;
}
