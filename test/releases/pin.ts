/**
 * Writes <commit>.tar.br: a workspace in which a release has run, pushed and exported every kind of model on
 * synthetic data. Give it a built checkout of the release: npx tsx test/releases/pin.ts <checkout>
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { generateDebates, writeDebatesCsv } from '@threadwise/synthetic';
import { stringify } from 'yaml';
import { taggedTable, taggedTexts } from '../support/label-sets.ts';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';
import { MODELS_FILE, pack, type PinnedModel } from './pinned.ts';

const COMMON = { encoder: './encoder', seeds: 1, device: 'cpu' };
const PIPELINES = {
  debates: {
    ...COMMON,
    data: { path: 'data/debates.csv', synthetic: true, split: { method: 'stratified' } },
    inputs: ['tc+u+t'],
    train: { maxEpochs: 6, patience: 6, batchSize: 8, learningRate: 3e-3 },
  },
  tagged: {
    ...COMMON,
    data: { path: 'data/tagged.csv', synthetic: true },
    crossValidation: { folds: 2 },
    systems: [
      { name: 'logistic', model: 'logistic', grid: { c: [1], penalty: ['l2'] } },
      { name: 'fasttext', model: 'fasttext', head: 'powerset', grid: { dimension: [8], wordNgrams: [1] } },
      { name: 'mtl', model: 'mtl' },
    ],
  },
};
const SYSTEMS = { debates: ['ngram', 'tc+u+t'], tagged: ['logistic', 'fasttext', 'mtl'] };

const checkout = resolve(process.argv[2]!);
const root = mkdtempSync(join(tmpdir(), 'threadwise-'));
const write = (file: string, content: string) => {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), content);
};
const threadwise = (...args: string[]) =>
  execFileSync(process.execPath, [join(checkout, 'packages/cli/src/bin.js'), ...args], {
    cwd: root,
    encoding: 'utf8',
  });

write('nx.json', '{}');
await writeTinyEncoder(join(root, 'encoder'), {
  shape: { hidden_size: 16, intermediate_size: 16, num_hidden_layers: 1 },
});
const debates = (threads: number, seed: number) => generateDebates({ threads, seed, planted: true });
await writeDebatesCsv(join(root, 'data/debates.csv'), debates(60, 1));
await writeDebatesCsv(join(root, 'data/new-debates.csv'), debates(10, 2));
write('data/tagged.csv', taggedTable(taggedTexts(160)));
write('data/new-tagged.csv', taggedTable(taggedTexts(30, 'new')));

const models: PinnedModel[] = [];
for (const pipeline of ['debates', 'tagged'] as const) {
  write(`pipelines/${pipeline}.yaml`, stringify(PIPELINES[pipeline]));
  threadwise('run', pipeline, '--until', 'evaluate');
  threadwise('push', pipeline, `${pipeline}.tar`, '--text');
  for (const system of SYSTEMS[pipeline]) {
    const [folder, data] = [`models/${system}`, `data/new-${pipeline}.csv`];
    threadwise('export', pipeline, folder, '--system', system);
    const lines = threadwise('predict', folder, data, '--json').trim().split('\n');
    const predictions = lines.map((line) => JSON.parse(line) as PinnedModel['predictions'][number]);
    models.push({ pipeline, system, folder, data, predictions });
  }
}
write(MODELS_FILE, JSON.stringify(models));

const commit = execFileSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: checkout, encoding: 'utf8' });
pack(commit.trim(), root);
rmSync(root, { recursive: true });
