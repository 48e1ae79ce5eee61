/** How close training comes to the runtime's matrix-product rate. docs/results.md has the method. */
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { INPUTS, labelSpace, readEncoderConfig, RECIPES, SINGLE_LABEL } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { initialWeights } from '@threadwise/models';
import * as z from 'zod';
import { labelsOf } from '../packages/train/src/dataset.ts';
import { createLearner } from '../packages/train/src/learner.ts';
import { chunks, countTokens } from '../packages/train/src/micro-batches.ts';
import { createPace } from '../packages/train/src/pace.ts';
import { generatedData, trainingExamples } from './batches.ts';
import { matrixRate } from './matrix-rate.ts';

const { values: flags } = parseArgs({
  options: {
    data: { type: 'string' },
    encoder: { type: 'string', default: 'FacebookAI/roberta-base' },
    input: { type: 'string', default: 'tc+u+t' },
    steps: { type: 'string', default: '4' },
  },
});
const runtime = { device: 'cpu', threads: availableParallelism() } as const;
const settings = RECIPES.tuned;

const files = await resolveEncoder(flags.encoder, { base: process.cwd() });
const scratch = mkdtempSync(join(tmpdir(), 'threadwise-'));
const data = flags.data ?? (await generatedData(scratch));
const examples = await trainingExamples(data, files, z.enum(INPUTS).parse(flags.input));
rmSync(scratch, { recursive: true });

const space = labelSpace(SINGLE_LABEL, 'powerset', labelsOf(examples));
const model = {
  encoder: await readEncoderConfig(files.config),
  space,
  pooling: settings.pooling,
  output: settings.output,
};
const weights = await initialWeights(model, files.weights, 1);
const learner = await createLearner(
  { model, weights, examples, weightOf: () => 1, settings, seed: 1, rateAt: () => 1e-5 },
  runtime,
);

// Calls are sized as in a real run. The first holds one step, and warms up.
const batches = chunks(examples, settings.batchSize).slice(
  0,
  1 + z.coerce.number().int().min(1).parse(flags.steps),
);
let start: number | undefined;
for (const call of createPace(weights).calls(batches, countTokens)) {
  await learner.learn(call);
  start ??= performance.now();
}
const tokens = countTokens(batches.slice(1).flat());
const tokensPerSecond = tokens / ((performance.now() - start!) / 1000);
const peakGigabytes = (process.resourceUsage().maxRSS * 1024) / 1e9;
await learner.release();

const parameters = [...weights].reduce(
  (sum, [name, { data }]) => sum + (name.startsWith('encoder.') ? data.length : 0),
  0,
);
const achieved = 6 * parameters * tokensPerSecond;
const peak = await matrixRate(runtime);
console.log(`${cpus()[0]?.model ?? 'Unknown CPU'}, ${runtime.threads} threads`);
console.log(`${flags.encoder}, ${flags.input}, ${flags.data ?? 'synthetic debates'}`);
console.log(`${batches.length - 1} steps, ${tokens} tokens: ${tokensPerSecond.toFixed(0)} tokens/s`);
console.log(
  `${(achieved / 1e9).toFixed(0)} GFLOP/s, ${((100 * achieved) / peak).toFixed(0)}% of the matrix-product rate ` +
    `(${(peak / 1e9).toFixed(0)} GFLOP/s); peak memory ${peakGigabytes.toFixed(1)} GB`,
);
