/** `threadwise run --until featurise` from an empty store, against Python's fast tokenizer on what it rendered. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { MARKERS } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { DIST, ensureBuilt } from '../scripts/build.js';
import { chainsWorkspace, deepWorkspace, ENCODER } from './data-workspaces.ts';

/** Has each Node process add a line to a file as it ends. */
const REPORT_USAGE = `data:text/javascript,${encodeURIComponent(`
  import { appendFileSync } from 'node:fs';
  process.on('exit', () => appendFileSync(process.env.USAGE_FILE, JSON.stringify(process.resourceUsage()) + '\\n'));
`)}`;

export interface DataBenchmark {
  python: string;
  hasPeer: boolean;
  scratch: string;
  /** The peer is run on the first size only. */
  chains?: number[];
  depths?: number[];
}

export async function measureData(options: DataBenchmark): Promise<void> {
  const { python, hasPeer, scratch, chains = [138_000], depths = [1000, 10_000] } = options;
  await ensureBuilt();
  const { tokenizer } = await resolveEncoder(ENCODER, { base: process.cwd() });
  const root = join(scratch, 'data');
  console.log(`\nIngest and featurise of synthetic debates: six inputs, the tokenizer of ${ENCODER}`);

  for (const [i, wanted] of chains.entries()) {
    const seconds = featurise(root, `${await chainsWorkspace(root, wanted)} chains`);
    if (hasPeer && i === 0) compare(python, dirname(tokenizer), root, seconds);
    rmSync(root, { recursive: true });
  }
  for (const depth of depths) {
    await deepWorkspace(root, depth);
    featurise(root, `one thread ${depth} deep`);
    rmSync(root, { recursive: true });
  }
}

/** Prints what the run cost, and gives its seconds. */
function featurise(root: string, name: string): number {
  const usageFile = join(root, 'usage.jsonl');
  const started = performance.now();
  execFileSync(process.execPath, [join(DIST, 'cli.js'), 'run', 'bench', '--until', 'featurise'], {
    cwd: root,
    env: {
      ...process.env,
      NODE_OPTIONS: `--import=${REPORT_USAGE}`,
      USAGE_FILE: usageFile,
    },
    stdio: 'pipe',
  });
  const seconds = (performance.now() - started) / 1000;
  const lines = readFileSync(usageFile, 'utf8').trim().split('\n');
  const usages = lines.map((line) => JSON.parse(line) as NodeJS.ResourceUsage);
  const cpu = usages.reduce((sum, usage) => sum + usage.userCPUTime + usage.systemCPUTime, 0) / 1e6;
  const bytes = Math.max(...usages.map(({ maxRSS }) => maxRSS * 1024));
  console.log(`  ${name}: ${times(seconds, cpu)}, ${(bytes / 1e9).toFixed(2)} GB in the largest process`);
  return seconds;
}

function compare(python: string, encoderFolder: string, root: string, ours: number): void {
  const args = [
    join(import.meta.dirname, 'data_peer.py'),
    encoderFolder,
    join(root, 'artifacts'),
    ...MARKERS,
  ];
  const printed = execFileSync(python, args, {
    env: { ...process.env, RAYON_NUM_THREADS: String(availableParallelism()) },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const { seconds, cpu, tokens } = JSON.parse(printed) as Record<'seconds' | 'cpu' | 'tokens', number>;
  console.log(
    `    ${(seconds / ours).toFixed(2)}× Python's fast tokenizer, ${times(seconds, cpu)} ` +
      `for ${(tokens / 1e6).toFixed(1)} million tokens`,
  );
}

function times(seconds: number, cpu: number): string {
  return `${seconds.toFixed(1)} s (${cpu.toFixed(1)} s of CPU)`;
}

if (process.argv[1] === import.meta.filename) {
  const sizes = { type: 'string', multiple: true } as const;
  const { values } = parseArgs({ options: { chains: sizes, depth: sizes, python: { type: 'string' } } });
  const { chains = [], depth = [], python = '' } = values;
  const chosen = chains.length + depth.length > 0 && {
    chains: chains.map(Number),
    depths: depth.map(Number),
  };
  const scratch = mkdtempSync(join(tmpdir(), 'threadwise-'));
  try {
    await measureData({ python, hasPeer: python !== '', scratch, ...chosen });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
