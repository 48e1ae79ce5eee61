/** threadwise's side of the benchmark. It is given a Workload's path, and prints a Rate. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tensor } from '@threadwise/autograd';
import { type EncoderModel, RECIPES, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { chunks } from '@threadwise/lists';
import {
  countTokens,
  createLearner,
  createPace,
  createScorer,
  initialAdapters,
  initialWeights,
  readEncoderWeights,
} from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import type { Rate, Workload } from './workload.ts';

const work = JSON.parse(readFileSync(process.argv[2]!, 'utf8')) as Workload;
const examples = work.examples.map(({ tokens, label }) => ({ tokens: Int32Array.from(tokens), label }));
const batches = chunks(examples, work.batchSize).slice(0, 1 + work.batches);
const tokensOf = (items: typeof examples) => items.map(({ tokens }) => tokens);
const runtime = { device: work.device, threads: work.threads };
const { rank, pooling, precision } = work;
const model: EncoderModel = {
  encoder: await readEncoderConfig(join(work.folder, 'config.json')),
  space: labelSpace(SINGLE_LABEL, 'powerset', work.classes),
  pooling,
  output: 'logits',
  ...(rank && {
    adapter: { rank, layers: 'all', precision: precision === 'int8' ? 'int8' : 'fp32', encoder: '' },
  }),
};
const path = join(work.folder, 'model.safetensors');
const weights = rank ? initialAdapters(model, 1) : await initialWeights(model, path, 1);
const frozen = rank ? await readEncoderWeights(path, model.encoder) : undefined;

let start: number | undefined;
if (work.mode === 'train') {
  const settings = { ...RECIPES.tuned, tokenBudget: work.tokenBudget, precision };
  const learner = await createLearner(
    { model, weights, frozen, examples, weightOf: () => 1, settings, seed: 1, rateAt: () => 1e-5 },
    runtime,
  );
  // Calls are sized as in a real run, where the first holds one step.
  for (const call of createPace(weights).calls(batches, countTokens)) {
    await learner.learn(call);
    start ??= performance.now();
  }
  await learner.release();
} else {
  const own = frozen ? weights : new Map<string, Tensor>();
  const scorer = await createScorer(model, own, { ...runtime, precision }, frozen ?? weights);
  await scorer.logits(own, tokensOf(batches[0]!));
  start = performance.now();
  await scorer.logits(own, tokensOf(batches.slice(1).flat()));
  await scorer.release();
}
const seconds = (performance.now() - start!) / 1000;
console.log(
  JSON.stringify({ tokensPerSecond: countTokens(batches.slice(1).flat()) / seconds } satisfies Rate),
);
