/** threadwise's side of the benchmark. It is given a Workload's path, and prints a Rate. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RECIPES, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { chunks } from '@threadwise/lists';
import { countTokens, createLearner, createPace, createScorer, initialWeights } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import type { Rate, Workload } from './workload.ts';

const work = JSON.parse(readFileSync(process.argv[2]!, 'utf8')) as Workload;
const examples = work.examples.map(({ tokens, label }) => ({ tokens: Int32Array.from(tokens), label }));
const batches = chunks(examples, work.batchSize).slice(0, 1 + work.batches);
const tokensOf = (items: typeof examples) => items.map(({ tokens }) => tokens);
const runtime = { device: work.device, threads: work.threads };
const model = {
  encoder: await readEncoderConfig(join(work.folder, 'config.json')),
  space: labelSpace(SINGLE_LABEL, 'powerset', work.classes),
  pooling: work.pooling,
  output: 'logits',
} as const;
const weights = await initialWeights(model, join(work.folder, 'model.safetensors'), 1);

let start: number | undefined;
if (work.mode === 'train') {
  const precision = work.precision === 'fp16' ? 'fp16' : 'fp32';
  const settings = { ...RECIPES.tuned, tokenBudget: work.tokenBudget, precision } as const;
  const learner = await createLearner(
    { model, weights, examples, weightOf: () => 1, settings, seed: 1, rateAt: () => 1e-5 },
    runtime,
  );
  // Calls are sized as in a real run, where the first holds one step.
  for (const call of createPace(weights).calls(batches, countTokens)) {
    await learner.learn(call);
    start ??= performance.now();
  }
} else {
  const scorer = await createScorer(model, weights, {
    ...runtime,
    precision: work.precision === 'int8' ? 'int8' : 'fp32',
  });
  await scorer.logits(weights, tokensOf(batches[0]!));
  start = performance.now();
  await scorer.logits(weights, tokensOf(batches.slice(1).flat()));
}
const seconds = (performance.now() - start!) / 1000;
console.log(
  JSON.stringify({ tokensPerSecond: countTokens(batches.slice(1).flat()) / seconds } satisfies Rate),
);
