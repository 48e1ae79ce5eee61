/**
 * Asks a device for far more memory than it has, and then validates and trains on, as a run would. It is given the
 * path of a Workload, whose first batch is the large one. It prints the budgets that training fell to.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type EncoderModel, RECIPES, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { createLearner, createScorer, initialWeights } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import type { Workload } from './workload.ts';

const work = JSON.parse(readFileSync(process.argv[2]!, 'utf8')) as Workload;
const examples = work.examples.map(({ tokens, label }) => ({ tokens: Int32Array.from(tokens), label }));
const model: EncoderModel = {
  encoder: await readEncoderConfig(join(work.folder, 'config.json')),
  space: labelSpace(SINGLE_LABEL, 'powerset', work.classes),
  pooling: work.pooling,
  output: 'logits',
};
const weights = await initialWeights(model, join(work.folder, 'model.safetensors'), 1);
const runtime = { device: work.device, threads: work.threads };
const budgets: number[] = [];
const scorer = await createScorer(model, weights, runtime);
const learner = await createLearner(
  {
    model,
    weights,
    examples,
    weightOf: () => 1,
    settings: { ...RECIPES.tuned, tokenBudget: work.tokenBudget, precision: work.precision },
    seed: 1,
    rateAt: () => 1e-5,
    budgetLowered: (budget) => budgets.push(budget),
  },
  runtime,
);
const few = examples.slice(0, 8);
await learner.learn([examples]);
const logits = await scorer.logits(
  learner.weights(),
  few.map(({ tokens }) => tokens),
);
await learner.learn([few]);
if (budgets.length === 0) throw new Error('The device never ran out of memory.');
if (!logits.flat().every(Number.isFinite)) throw new Error('The logits are not finite.');
console.log(JSON.stringify({ budgets }));
