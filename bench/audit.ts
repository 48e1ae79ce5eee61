/**
 * `tsx bench/audit.ts <table> <new folder>`: flips 5% of the training labels, and counts those that `audit` finds,
 * and cleanlab from the same probabilities. Then it puts right what is wrong among the first 200, and runs again.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Diff, Suspect } from '@threadwise/cli';
import type { Results } from '@threadwise/contracts';
import { columnNames } from '@threadwise/labels';
import { buildGraph, loadPipeline } from '@threadwise/pipeline';
import { createRandom } from '@threadwise/random';
import { gatherOpinions, readPrograms } from '@threadwise/runner';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { observerOf } from '../packages/cli/src/stages.ts';

const [SHARE, REVIEWED] = [0.05, 200];
const [table, workspace] = process.argv.slice(2) as [string, string];
const checkout = join(import.meta.dirname, '..');
const threadwise = (...args: string[]) =>
  String(
    execFileSync(process.execPath, [join(checkout, 'packages/cli/src/bin.js'), ...args, '--json'], {
      cwd: workspace,
      maxBuffer: Infinity,
    }),
  );

type Row = Record<'id' | 'label' | 'split', string>;
const rows = parse<Row>(readFileSync(table), { columns: true });
const training = rows.filter(({ label, split }) => label !== '' && split === 'train');
const classes = [...new Set(training.map(({ label }) => label))].sort();
const random = createRandom('flips');
const truths = new Map<string, string>();

function run(data: object): void {
  const pipeline = {
    data: { path: 'messages.csv', ...data },
    inputs: ['pair'],
    systems: [{ name: 'combined', combine: ['pair', 'structure', 'ngram'] }],
    encoder: 'sentence-transformers/all-MiniLM-L6-v2',
    train: { adapter: { rank: 8 }, precision: 'int8', maxEpochs: 2 },
    seeds: 2,
    machine: { runThreads: 1, maxRuns: 1 },
  };
  mkdirSync(join(workspace, 'pipelines'), { recursive: true });
  writeFileSync(join(workspace, 'pipelines/noisy.yaml'), JSON.stringify(pipeline));
  writeFileSync(join(workspace, 'messages.csv'), stringify(rows, { header: true }));
  const { results } = JSON.parse(threadwise('run', 'noisy')) as { results: Results };
  console.log(results.systems.map(({ name, score }) => `${name} ${score.mean.toFixed(1)}`).join(', '));
}

run({});
for (const row of random.shuffle(training).slice(0, Math.round(SHARE * training.length))) {
  truths.set(row.id, row.label);
  row.label = random.pick(classes.filter((label) => label !== row.label));
}
run({});

const ours = threadwise('audit', 'noisy', '--system', 'combined', '--count', String(rows.length))
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Suspect)
  .filter(({ split }) => split === 'train');
const pipeline = loadPipeline(workspace, 'noisy');
const programs = readPrograms(join(checkout, 'dist'));
const { opinions } = await gatherOpinions(
  { pipeline, graph: buildGraph(pipeline), programs, observer: observerOf({}) },
  { system: 'combined' },
);
const byId = new Map(opinions.map((opinion) => [opinion.id, opinion]));
const judged = training.filter(({ id }) => byId.has(id));
const names = columnNames(byId.get(judged[0]!.id)!.space);
const input = JSON.stringify({
  labels: judged.map(({ label }) => names.indexOf(label)),
  probabilities: judged.map(({ id }) => byId.get(id)!.probabilities),
});
const peer = execFileSync(process.env.PYTHON ?? 'python3', [join(import.meta.dirname, 'cleanlab_peer.py')], {
  input,
});
const theirs = Object.entries(JSON.parse(String(peer)) as Record<string, number[]>);

console.log(`${truths.size} of ${training.length} labels are flipped.`);
for (const [name, list] of [
  ['audit', ours] as const,
  ...theirs.map(([name, places]) => [name, places.map((place) => judged[place]!)] as const),
]) {
  const found = (count: number) => list.slice(0, count).filter(({ id }) => truths.has(id)).length;
  console.log(
    `${name}: ${[REVIEWED, truths.size, 1000, list.length].map((count) => `${found(count)} in ${count}`).join(', ')}`,
  );
}

const corrections = ours
  .slice(0, REVIEWED)
  .map(({ id, label }) => ({ id, corrected: truths.get(id) ?? label }));
writeFileSync(join(workspace, 'corrections.csv'), stringify(corrections, { header: true }));
run({ corrections: 'corrections.csv' });
console.log((JSON.parse(threadwise('diff', 'noisy')) as Diff).systems);
