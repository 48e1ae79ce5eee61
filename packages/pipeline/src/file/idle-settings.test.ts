import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TASKS } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { loadPipeline } from './load-pipeline.ts';

const LR = 'systems: [{ name: lr, model: logistic }]';
const GRID = 'search: { grid: { dropout: [0.2, 0.3] } }';

function load(text: string, base = '') {
  const root = scratchFolder();
  mkdirSync(join(root, 'pipelines'));
  writeFileSync(join(root, 'pipelines/base.yaml'), `data: { path: forum.csv }\n${base}`);
  writeFileSync(join(root, 'pipelines/a.yaml'), `${text}\nextends: base`);
  return loadPipeline(root, 'a');
}

test.each([
  ['crossValidation: { folds: 10 }', '', 'crossValidation has no effect: no system is cross-validated'],
  ['train: { learningRate: 0.1 }', LR, 'train.learningRate has no effect: it is for fine-tuned encoders'],
  ['recipe: paper', LR, 'recipe has no effect'],
  ['encoder: other', LR, 'encoder has no effect'],
  [
    'encoder: other',
    'systems: [{ name: x, model: mtl, encoder: own }]',
    'encoder has no effect: every system sets',
  ],
  ['maxTokens: 64', LR, 'maxTokens has no effect'],
  [GRID, 'inputs: []', 'search.grid.dropout has no effect'],
  [GRID, 'systems: [{ name: x, input: tc, search: false }]', 'search.grid.dropout has no effect'],
  ['train: { sampling: full }', 'inputs: []', 'train.sampling has no effect'],
  ['train: { dropout: 0.4 }', GRID, 'train.dropout has no effect: every system sets its own, or searches it'],
  ['train: { head: powerset, alpha: 0.2 }', '', 'train.alpha has no effect: it applies only to'],
  ['curve: {}', 'ngram: false\nsystems: [{ name: x, predictions: x.csv }]', 'curve has no effect'],
  ['bootstrapCurve: { alpha: 0.2 }', LR, 'bootstrapCurve.alpha has no effect'],
  [
    `systems: [{ name: x, input: tc, train: { dropout: 0 }, ${GRID} }]`,
    '',
    'systems[0].train.dropout has no',
  ],
])('%j beside %j is refused on any data', (text, base, message) => {
  const { idleOn } = load(text, base);
  for (const task of TASKS)
    expect(idleOn![task]).toContainEqual(expect.stringContaining(`pipelines/a.yaml:1: ${message}`));
});

test.each([
  ['train: { alpha: 0.2 }', ['single-label']],
  ['train: { head: powerset }', ['single-label']],
  ['train: { secondAlpha: 0.2 }', ['multilabel', 'single-label']],
  ['train: { thresholds: per-label }', ['multi-target', 'single-label']],
  ['train: { output: double-softmax }', ['multi-target', 'multilabel']],
  ['search: { grid: { alpha: [0, 0.2], head: [relevance, powerset] } }', ['single-label']],
  ['systems: [{ name: x, model: mtl, grid: { alpha: [0, 1] } }]', ['single-label']],
  ['systems: [{ name: x, model: logistic, thresholds: shared }]', ['multi-target', 'single-label']],
])('%j is refused on data that is %j', (text, tasks) => {
  const refused = Object.entries(load(text).idleOn!).filter(([, problems]) => problems.length > 0);
  expect(refused.map(([task]) => task).sort()).toEqual(tasks);
});

test.each([
  [LR, `${GRID}\nrecipe: paper\ntrain: { alpha: 0.2 }\nmaxTokens: 64`],
  ['crossValidation: { folds: 5 }\ntrain: { alpha: 0, thresholds: shared }', ''],
  ['train: { thresholds: fixed }', ''],
  ['systems: [{ name: x, input: tc, train: { thresholds: shared } }]', ''],
  ['inputs: []\nencoder: other\nseeds: 1\nmaxTokens: 64\ntrain: { maxEpochs: 1 }', ''],
  ['maxTokens: 64\nencoder: other', 'systems: [{ name: x, model: mtl }]'],
  ['train: { dropout: 0.4 }', 'inputs: [pair]\nsystems: [{ name: x, input: tc, train: { dropout: 0 } }]'],
])('%j beside %j misleads nobody', (text, base) => {
  expect(Object.values(load(text, base).idleOn!).flat()).toEqual([]);
});
