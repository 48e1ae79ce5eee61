/**
 * All that is to be seen on a GPU, with no network and within eight minutes. A step that fails or overruns is
 * recorded, and the next one starts. `--device cpu` rehearses it on a small encoder. docs/performance.md has the method.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, stripVTControlCharacters } from 'node:util';
import { chooseDevice } from '@threadwise/autograd';
import { encoderConfigSchema, RECIPES } from '@threadwise/contracts';
import { budgetFor, randomEncoder, writeSafetensors } from '@threadwise/models';
import { createRandom, type Random } from '@threadwise/random';
import { z } from 'zod';
import { sum } from '@threadwise/lists';
import { ROBERTA_BASE } from './shapes.ts';
import { rateOf, runOurs } from './sides.ts';
import type { Workload } from './workload.ts';

const MOST_SECONDS = 470;
const SDK_CHAINS = 61_000;
const SUITES = [
  'packages/autograd',
  'test/parity/agrees-with',
  'test/training/devices-and-precisions.test.ts',
  'test/training/training-is-reproducible.test.ts',
];

const { values: flags } = parseArgs({
  options: {
    device: { type: 'string', default: 'cuda' },
    out: { type: 'string', default: 'gpu.json' },
    only: { type: 'string', default: '' },
    python: { type: 'string', default: 'python3' },
  },
});
const device = z.enum(['cuda', 'cpu']).parse(flags.device);
const SIZES = {
  cuda: { config: ROBERTA_BASE, batches: 300, epoch: Math.ceil(SDK_CHAINS / 32), tooMany: 512 },
  cpu: {
    config: { ...ROBERTA_BASE, hidden_size: 24, intermediate_size: 48, num_hidden_layers: 2 },
    batches: 1,
    epoch: 2,
    tooMany: 48,
  },
}[device];

const root = join(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'threadwise-'));
const steps: { name: string; seconds: number; result?: unknown; error?: string }[] = [];

/** The file is written after each step, so that nothing is lost if the machine is taken away. */
function step(name: string, mostSeconds: number, work: (timeout: number) => unknown): void {
  if (!new RegExp(flags.only).test(name)) return;
  const start = process.uptime();
  const outcome: { result?: unknown; error?: string } = {};
  try {
    if (start >= MOST_SECONDS) throw new Error('No time was left.');
    outcome.result = work(Math.ceil(1000 * Math.min(mostSeconds, MOST_SECONDS - start)));
  } catch (error) {
    const { message, stdout = '' } = error as Error & { stdout?: string };
    outcome.error = `${message}\n${stdout}`.slice(-8000);
    process.exitCode = 1;
  }
  steps.push({ name, seconds: Math.round(process.uptime() - start), ...outcome });
  console.log(JSON.stringify(steps.at(-1)));
  writeFileSync(flags.out, `${JSON.stringify({ device, steps }, null, 2)}\n`);
}

function vitest(timeout: number, ...args: string[]): string {
  const options = { cwd: root, encoding: 'utf8', stdio: 'pipe', timeout, killSignal: 'SIGKILL' } as const;
  return execFileSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args], options);
}

/** Words by Zipf's law, since the size of the vocabulary bears on speed. The last claim has 20 tokens. */
function chains(count: number, lengthOf: (random: Random) => number): Workload['examples'] {
  const random = createRandom('chains');
  const word = () => 3 + Math.floor((SIZES.config.vocab_size - 4) ** random.uniform());
  return Array.from({ length: count }, (_, i) => {
    const length = lengthOf(random);
    const tokens = Array.from({ length }, (_, at) => (at === length - 1 || at === length - 21 ? 2 : word()));
    return { tokens, label: String(i % 2) };
  });
}

/** Log-normal, with a mean of about 190. */
const usualLength = (random: Random) => Math.round(Math.min(512, 25 + 140 * Math.exp(0.6 * random.normal())));

function workload(batches: number, changes: Partial<Workload> = {}): Workload {
  const { batchSize, pooling } = RECIPES.tuned;
  return {
    mode: 'train',
    folder: scratch,
    device,
    threads: Math.min(8, availableParallelism()),
    classes: ['0', '1'],
    examples: chains((1 + batches) * batchSize, usualLength),
    batchSize,
    batches,
    tokenBudget: budgetFor('auto', device),
    pooling,
    precision: 'bf16',
    ...changes,
  };
}

function time(name: string, batches: number, changes: Partial<Workload> = {}, mostSeconds = 60): void {
  step(name, mostSeconds, (timeout) => {
    const work = workload(batches, changes);
    const side = { name, work, isPeer: name.startsWith('PyTorch') };
    const tokensPerSecond = Math.round(rateOf(side, { scratch, python: flags.python, timeout }));
    const tokens = sum(work.examples.slice(work.batchSize), ({ tokens }) => tokens.length);
    return { batches, tokens, tokensPerSecond, seconds: tokens / tokensPerSecond };
  });
}

try {
  writeFileSync(join(scratch, 'config.json'), JSON.stringify(SIZES.config));
  await writeSafetensors(
    join(scratch, 'model.safetensors'),
    randomEncoder(encoderConfigSchema.parse(SIZES.config), 1),
  );

  step('doctor', 90, (timeout) => JSON.parse(runOurs('doctor.ts', [], timeout)));
  // Without a usable GPU the suites would pass on the CPU alone.
  await chooseDevice(device);
  step('suites', 120, (timeout) => {
    const printed = vitest(timeout, ...SUITES, '-t', '^(?!the real)', '--maxWorkers', '50%');
    return /Tests +(.*)/.exec(stripVTControlCharacters(printed))?.[1];
  });
  time("every weight, an epoch of SDK's size", SIZES.epoch, {}, 220);
  time('PyTorch, every weight', SIZES.batches);
  time('adapters', SIZES.batches, { rank: 8 });
  time('PyTorch with PEFT', SIZES.batches, { rank: 8 });
  step('out of memory', 60, (timeout) => {
    const path = join(scratch, 'workload.json');
    const examples = chains(SIZES.tooMany, () => 512);
    writeFileSync(path, JSON.stringify(workload(0, { examples, tokenBudget: 512 * examples.length })));
    // A CPU would swap or be killed, so its process is given a limit.
    return JSON.parse(
      runOurs('out-of-memory.ts', [path], timeout, device === 'cpu' ? ['prlimit', '--data=2500000000'] : []),
    );
  });
  // With what time is left.
  for (const factor of [2, 0.5]) {
    const tokenBudget = factor * budgetFor('auto', device);
    time(`every weight, budget ${tokenBudget}`, SIZES.batches, { tokenBudget });
    time(`PyTorch, budget ${tokenBudget}`, SIZES.batches, { tokenBudget });
  }
} finally {
  rmSync(scratch, { recursive: true });
}
