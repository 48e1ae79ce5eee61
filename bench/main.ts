/** threadwise against PyTorch, each in turn in a process of its own. docs/performance.md has the method. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { chooseDevice, findCudaSetup } from '@threadwise/autograd';
import { RECIPES, trainSettingsSchema } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { budgetFor } from '@threadwise/models';
import { taskEnvironment } from '@threadwise/runner';
import { readEncoderConfig } from '@threadwise/tables';
import * as z from 'zod';
import { generatedData, trainingExamples } from './batches.ts';
import { measureData } from './data.ts';
import { matrixRate } from './matrix-rate.ts';
import type { Rate, Workload } from './workload.ts';

const PARTS = ['training', 'prediction', 'memory', 'data'] as const;
/** A CPU times smaller encoders on more batches: 4 for roberta-base, and at most 16. A GPU times an epoch. */
const WEIGHTS_TIMES_BATCHES = 339e6;
/** For the ways of training that would otherwise take many minutes. */
const MOST_SECONDS = { cpu: 30, cuda: 5 };
/** On a CPU, the fastest for PyTorch of those tried. On a GPU, threadwise's own. */
const PEER_BUDGETS = { cpu: 512, cuda: budgetFor('auto', 'cuda') };

const { values: flags } = parseArgs({
  options: {
    data: { type: 'string' },
    encoder: {
      type: 'string',
      multiple: true,
      default: ['sentence-transformers/all-MiniLM-L6-v2', 'FacebookAI/roberta-base'],
    },
    device: { type: 'string', default: 'cpu' },
    only: { type: 'string', multiple: true },
    'peer-budget': { type: 'string' },
    pooling: { type: 'string', default: RECIPES.tuned.pooling },
    python: { type: 'string', default: 'python3' },
  },
});
const device = z.enum(['cpu', 'cuda']).parse(flags.device);
const onGpu = device === 'cuda';
const parts = z.array(z.enum(PARTS)).parse(flags.only ?? (onGpu ? ['training', 'prediction'] : PARTS));
const peerBudget = z.coerce
  .number()
  .int()
  .positive()
  .parse(flags['peer-budget'] ?? PEER_BUDGETS[device]);
const pooling = trainSettingsSchema.shape.pooling.parse(flags.pooling);
if (onGpu && parts.includes('memory')) throw new Error('Memory is measured on the CPU only.');
await chooseDevice(device);
const threads = availableParallelism();

const peer = spawnSync(
  flags.python,
  [
    '-c',
    `import torch as a, transformers as b; a.ones(1, device='${device}'); print(a.__version__, b.__version__)`,
  ],
  {
    encoding: 'utf8',
  },
);
const versions = peer.status === 0 ? peer.stdout.trim().split(' ') : undefined;
const cpuFlags = existsSync('/proc/cpuinfo') ? readFileSync('/proc/cpuinfo', 'utf8') : '';
const features = (pattern: RegExp) => [...new Set(cpuFlags.match(pattern))].join(', ') || 'none found';
console.log(`${cpus()[0]?.model.trim() ?? 'Unknown CPU'}, ${threads} threads`);
console.log(
  `bf16 instructions: ${features(/\b\w*bf16\b/g)}; int8 ones: ${features(/\b\w*(vnni|amx_int8|i8mm)\b/g)}`,
);
if (onGpu) console.log((await findCudaSetup()).gpus?.[0] ?? 'Unknown GPU');
console.log(
  versions
    ? `PyTorch ${versions[0]!}, transformers ${versions[1]!}`
    : `No peer: install torch for ${device} and transformers with pip, and name that Python in --python.`,
);

const scratch = mkdtempSync(join(tmpdir(), 'threadwise-'));
try {
  const data = flags.data ?? (await generatedData(scratch));
  if (parts.some((part) => part !== 'data'))
    for (const encoder of flags.encoder) await measure(encoder, data);
  if (parts.includes('data'))
    await measureData({ python: flags.python, hasPeer: versions !== undefined, scratch });
} finally {
  rmSync(scratch, { recursive: true });
}

async function measure(encoder: string, data: string): Promise<void> {
  const files = await resolveEncoder(encoder, { base: process.cwd() });
  const {
    hidden_size: width,
    intermediate_size: inner,
    num_hidden_layers: layers,
  } = await readEncoderConfig(files.config);
  const layerWeights = layers * (4 * width * width + 2 * width * inner);
  const { classes, examples } = await trainingExamples(data, files);
  const { batchSize } = RECIPES.tuned;
  const epoch = Math.floor(examples.length / batchSize) - 1;
  if (epoch < 1) throw new Error(`${data} has fewer than two batches of training items.`);
  const work: Workload = {
    mode: 'train',
    folder: dirname(files.config),
    device,
    threads,
    classes,
    examples,
    batchSize,
    batches: onGpu ? epoch : Math.min(16, Math.ceil(WEIGHTS_TIMES_BATCHES / layerWeights)),
    tokenBudget: budgetFor('auto', device),
    pooling,
    precision: 'fp32',
  };
  console.log(
    `\n${encoder} on ${flags.data ?? 'synthetic debates'}, TC+U+T, pooling: ${pooling}, ${work.batches} batches of ${work.batchSize}`,
  );

  if (parts.includes('training')) {
    const peak = await matrixRate({ device, threads });
    const ours = threadwiseRate('training', work);
    const share = (flopsPerToken: number) => `${((100 * flopsPerToken * ours) / peak).toFixed(0)}%`;
    // Read at one position only, the last layer's products count in the first share and not the second.
    const computed = (1 - 1 / layers) * (6 * layerWeights + 12 * layers * width * keysPerToken(work));
    const second = `; ${share(computed)} counting the products computed, attention's included`;
    console.log(
      `    ${share(6 * layerWeights)} of the runtime's matrix-product rate, ${(peak / 1e9).toFixed(0)} GFLOP/s, ` +
        `counting every dense layer${pooling === 'first' ? second : ''}`,
    );
    const all = onGpu ? [ours, threadwiseRate('training, fp16', { ...work, precision: 'fp16' })] : [ours];
    const mostSeconds = MOST_SECONDS[device];
    compare('fp32, sorted', work, all);
    compare('fp32, padded to 512', { ...work, padded: true, mostSeconds }, all);
    compare('bf16, sorted', { ...work, precision: 'bf16', ...(!onGpu && { mostSeconds }) }, all);
  }
  if (parts.includes('prediction')) {
    const predicting = { ...work, mode: 'predict' } as const;
    const ours = [threadwiseRate('prediction', predicting)];
    if (!onGpu) ours.push(threadwiseRate('prediction, int8', { ...predicting, precision: 'int8' }));
    compare('fp32, sorted', predicting, ours);
  }
  if (parts.includes('memory')) {
    const bytes = Number(runOurs('peak-memory.ts', work.folder, scratch, pooling));
    console.log(`  peak memory with 32 × 512 tokens: ${(bytes / 1e9).toFixed(1)} GB`);
  }
}

/** The mean number of tokens that a token of the timed batches attends to. */
function keysPerToken({ examples, batchSize, batches }: Workload): number {
  const lengths = examples.slice(batchSize, batchSize * (1 + batches)).map(({ tokens }) => tokens.length);
  return lengths.reduce((sum, length) => sum + length ** 2, 0) / lengths.reduce((a, b) => a + b);
}

function threadwiseRate(name: string, work: Workload): number {
  const { tokensPerSecond } = JSON.parse(runOurs('threadwise-rate.ts', save(work))) as Rate;
  console.log(`  ${name}: ${tokensPerSecond.toFixed(0)} tokens/s`);
  return tokensPerSecond;
}

function compare(name: string, work: Workload, ours: number[]): void {
  if (!versions) return;
  // With a task's environment, so that PyTorch has huge pages too.
  const printed = run(flags.python, [
    join(import.meta.dirname, 'pytorch_rate.py'),
    save({ ...work, tokenBudget: peerBudget }),
  ]);
  const { tokensPerSecond } = JSON.parse(printed) as Rate;
  const ratios = ours.map((rate) => `${(rate / tokensPerSecond).toFixed(2)}×`).join(' and ');
  console.log(`    ${ratios} PyTorch ${name}, ${tokensPerSecond.toFixed(0)} tokens/s`);
}

function save(work: Workload): string {
  const path = join(scratch, 'workload.json');
  writeFileSync(path, JSON.stringify(work));
  return path;
}

function runOurs(file: string, ...args: string[]): string {
  return run(process.execPath, [...process.execArgv, join(import.meta.dirname, file), ...args]);
}

function run(program: string, args: string[]): string {
  return execFileSync(program, args, {
    env: taskEnvironment(),
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}
