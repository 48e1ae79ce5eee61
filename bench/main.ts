/** threadwise against PyTorch, each in turn in a process of its own. docs/performance.md has the method. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { chooseDevice, findCudaSetup } from '@threadwise/autograd';
import { RECIPES, trainSettingsSchema } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { budgetFor } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import * as z from 'zod';
import { generatedData, trainingExamples } from './batches.ts';
import { measureData } from './data.ts';
import { rateOf, runOurs, type Side } from './sides.ts';
import type { Workload } from './workload.ts';

const PARTS = ['training', 'prediction', 'paper', 'memory', 'data'] as const;
const RANK = 8;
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
    batches: { type: 'string' },
    rounds: { type: 'string', default: '3' },
    python: { type: 'string', default: 'python3' },
  },
});
const device = z.enum(['cpu', 'cuda']).parse(flags.device);
const onGpu = device === 'cuda';
const parts = z.array(z.enum(PARTS)).parse(flags.only ?? (onGpu ? ['training', 'prediction'] : PARTS));
const count = z.coerce.number().int().positive();
const roundCount = count.parse(flags.rounds);
const peerBudget = count.parse(flags['peer-budget'] ?? PEER_BUDGETS[device]);
const pooling = trainSettingsSchema.shape.pooling.parse(flags.pooling);
if (onGpu && parts.includes('memory')) throw new Error('Memory is measured on the CPU only.');
await chooseDevice(device);
const threads = availableParallelism();

const peer = spawnSync(
  flags.python,
  [
    '-c',
    `import torch as a, transformers as b, peft as c; a.ones(1, device='${device}'); print(a.__version__, b.__version__, c.__version__)`,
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
/** A CPU without bf16 instructions emulates them, dozens of times more slowly. */
const PEER_PRECISIONS =
  onGpu || /bf16/.test(cpuFlags) || cpuFlags === '' ? (['fp32', 'bf16'] as const) : (['fp32'] as const);
if (onGpu) console.log((await findCudaSetup()).gpus?.[0] ?? 'Unknown GPU');
console.log(
  versions
    ? `PyTorch ${versions[0]!}, transformers ${versions[1]!}, PEFT ${versions[2]!}`
    : `No peer: install torch for ${device} transformers and peft with pip, and name that Python in --python.`,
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
    batches: count.parse(
      flags.batches ?? (onGpu ? epoch : Math.min(16, Math.ceil(WEIGHTS_TIMES_BATCHES / layerWeights))),
    ),
    tokenBudget: budgetFor('auto', device),
    pooling,
    precision: 'fp32',
  };
  console.log(
    `\n${encoder} on ${flags.data ?? 'synthetic debates'}, TC+U+T, pooling: ${pooling}, ${work.batches} batches of ${work.batchSize}`,
  );

  const adapters = { ...work, rank: RANK, tokenBudget: budgetFor('auto', device, true) };
  const peers = (name: string, base: Workload) =>
    PEER_PRECISIONS.map((precision): Side => ({
      name: `${name}, ${precision}`,
      isPeer: true,
      work: { ...base, precision, tokenBudget: peerBudget },
    }));
  const fast = onGpu ? 'bf16' : 'int8';
  if (parts.includes('training')) {
    race([
      { name: `adapters, ${fast}`, work: { ...adapters, precision: fast } },
      ...peers('PyTorch with PEFT', adapters),
      { name: 'adapters, fp32', work: adapters },
      ...peers('PyTorch, every weight', work),
      { name: 'every weight, fp32', work },
      ...(onGpu ? [{ name: 'every weight, bf16', work: { ...work, precision: 'bf16' as const } }] : []),
    ]);
  }
  if (parts.includes('paper')) {
    const padded = { ...work, padded: true, mostSeconds: MOST_SECONDS[device] };
    race([
      { name: 'every weight, fp32', work },
      { name: 'PyTorch, padded to 512', isPeer: true, work: padded },
    ]);
  }
  if (parts.includes('prediction')) {
    const predicting = { ...work, mode: 'predict' } as const;
    const int8 = { ...predicting, precision: 'int8' } as const;
    race([
      ...(onGpu
        ? []
        : [
            { name: 'prediction, int8', work: int8 },
            { name: 'prediction, int8 adapters', work: { ...int8, rank: RANK } },
          ]),
      ...peers('PyTorch', predicting),
      { name: 'prediction, fp32', work: predicting },
    ]);
  }
  if (parts.includes('memory')) {
    for (const method of ['int8 adapters', 'fp32 adapters', 'every weight']) {
      const [peak, stored] = JSON.parse(
        runOurs('peak-memory.ts', [work.folder, scratch, pooling, method]),
      ) as [number, number];
      console.log(
        `  ${method}, 32 × 512 tokens: ${(peak / 1e9).toFixed(1)} GB at the peak, ${(stored / 1e6).toFixed(1)} MB stored`,
      );
    }
  }
}

/** The sides take turns, so that a slow spell of the machine falls on them all. Prints each one's median. */
function race(all: Side[]): void {
  const sides = all.filter(({ isPeer }) => !isPeer || versions);
  const rounds = Array.from({ length: roundCount }, () =>
    sides.map((side) => rateOf(side, { scratch, python: flags.python })),
  );
  const rates = sides.map((_, i) => rounds.map((round) => round[i]!).sort((a, b) => a - b));
  const median = (i: number) => rates[i]![roundCount >> 1]!;
  sides.forEach(({ name }, i) => {
    const ratio = i === 0 ? '' : `; the first is ${(median(0) / median(i)).toFixed(2)}× this`;
    console.log(
      `  ${name}: ${median(i).toFixed(0)} tokens/s (${rates[i]!.map(Math.round).join(', ')})${ratio}`,
    );
  });
}
