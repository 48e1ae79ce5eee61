/** The first epochs of a run, trained in threadwise or in PyTorch from the same weights and on the same batches. */
import { createLearner, createScorer, epochBatches, type Example, tokensOf } from '@threadwise/train';
import type { FinishedRun } from './finished-run.ts';
import { startPytorch } from './pytorch-learner.ts';

/** Each step's loss, and the validation items' logits after the last. */
export interface Outcome {
  losses: number[];
  logits: number[][];
}

export async function inThreadwise(run: FinishedRun, epochs: number): Promise<Outcome> {
  const { model, start, weightOf, settings, dataset, seed } = run;
  const rateAt = () => settings.learningRate;
  const setup = { model, weights: start, examples: dataset.train, weightOf, settings, seed, rateAt };
  const learner = await createLearner(setup, { device: 'cpu' });
  const losses = await learner.learn(batchesOf(run, epochs));
  const scorer = await createScorer(model, start, { device: 'cpu' });
  const logits = await scorer.logits(learner.weights(), tokensOf(dataset.validation));
  await learner.release();
  await scorer.release();
  return { losses, logits };
}

export async function inPytorch(
  run: FinishedRun,
  epochs: number,
  python: string,
  microBatch?: number,
): Promise<Outcome> {
  const learner = await startPytorch(run, python, microBatch);
  const losses = await learner.learn(batchesOf(run, epochs));
  const logits = await learner.logits(run.dataset.validation);
  learner.release();
  return { losses, logits };
}

function batchesOf({ dataset, settings, seed }: FinishedRun, epochs: number): Example[][] {
  return Array.from({ length: epochs }, (_, i) => epochBatches(dataset.train, settings, seed, i + 1)).flat();
}
