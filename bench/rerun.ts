/** An unchanged sdk-full through Nx, against Nx's own no-op over as many tasks. docs/performance.md has the method. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { ensureBuilt } from '../scripts/build.js';
import { filledWorkspace, plainWorkspace } from './rerun-workspaces.ts';

const TARGET_RATIO = 3;

const { values: flags } = parseArgs({
  options: {
    chains: { type: 'string', default: '138000' },
    /** Settings that replace sdk-full's, as JSON. */
    changes: { type: 'string', default: '{}' },
    repeats: { type: 'string', default: '5' },
  },
});
const count = z.coerce.number().int().positive();
const repeats = count.parse(flags.repeats);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'threadwise-')));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
const [ours, plain] = [join(scratch, 'ours'), join(scratch, 'plain')];

function secondsOfNx(cwd: string, target: string): number {
  const env = { PATH: process.env.PATH, HOME: scratch, HF_HUB_OFFLINE: '1' };
  const program = [join(cwd, 'node_modules/.bin/nx'), 'run', target];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, program, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`nx run ${target} failed:\n${stdout}${stderr}`);
  return (performance.now() - start) / 1000;
}

function lastWrite(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return files.reduce((latest, file) => Math.max(latest, statSync(join(folder, file)).mtimeMs), 0);
}

await ensureBuilt();
const changes = JSON.parse(flags.changes) as object;
const { graph, chains } = await filledWorkspace(ours, count.parse(flags.chains), changes);
plainWorkspace(plain, graph);

const both = () => [secondsOfNx(ours, 'pipeline:full'), secondsOfNx(plain, 'all:make')] as const;
console.error('The first run through Nx: predictions, the n-gram model, evaluation and the report');
both();
const filled = lastWrite(join(ours, '.threadwise/records'));
const times = Array.from({ length: repeats }, both);
if (lastWrite(join(ours, '.threadwise/records')) !== filled) throw new Error('A timed rerun made a task');

const median = (which: 0 | 1) => times.map((pair) => pair[which]).sort((a, b) => a - b)[repeats >> 1]!;
const megabytes = readdirSync(join(ours, 'data/sdk')).reduce(
  (total, file) => total + statSync(join(ours, 'data/sdk', file)).size / 1e6,
  0,
);
console.log(`${cpus()[0]?.model ?? 'Unknown CPU'}, ${availableParallelism()} cores; medians of ${repeats}`);
console.log(
  `sdk-full${flags.changes === '{}' ? '' : ` with ${flags.changes}`}: ${graph.nodes.length + 1} Nx tasks, ` +
    `${chains} synthetic chains (${megabytes.toFixed(0)} MB)`,
);
console.log(
  "The encoder is a tiny one, and no trial or run was trained: their records hold one small run's outputs.\n" +
    "So an input's seeds share one prediction. All other tasks really ran.",
);
console.log(`Unchanged rerun ${median(0).toFixed(2)} s, Nx's own no-op ${median(1).toFixed(2)} s`);
console.log(`Ratio ${(median(0) / median(1)).toFixed(2)}; the target is at most ${TARGET_RATIO}`);
