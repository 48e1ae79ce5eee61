import {
  bySplit,
  type DataSummary,
  type Device,
  INPUTS,
  pipelineFileSchema,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPipeline } from '@threadwise/pipeline';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { type Choices, chooseSettings, pipelineText } from './pipeline-text.ts';

const DATA = { path: './data/forum.csv' };

function summary(items: number, changes: Partial<DataSummary> = {}): DataSummary {
  return {
    layout: 'table',
    synthetic: false,
    labelling: SINGLE_LABEL,
    messages: 3 * items,
    threads: 3 * (items / 10),
    features: ['replies', 'authors', 'times'],
    splitMethod: 'hashed',
    splits: bySplit(() => ({ threads: items / 10, items, labels: [], chainLengths: [] })),
    repairs: [],
    ...changes,
  };
}

const readBack = (choices: Choices) => pipelineFileSchema.parse(parse(pipelineText(choices, '..')));

test('a CPU gets a small encoder, three inputs, and fewer epochs of more data', () => {
  expect(readBack(chooseSettings(DATA, summary(2000), 'cpu'))).toMatchObject({
    inputs: ['single', 'pair', 'near'],
    encoder: 'sentence-transformers/all-MiniLM-L6-v2',
    seeds: 3,
    machine: { runThreads: 1 },
    train: { adapter: { rank: 8 }, precision: 'int8', maxEpochs: 8 },
  });
  expect(chooseSettings(DATA, summary(100), 'cpu').train.maxEpochs).toBe(10);
  expect(chooseSettings(DATA, summary(0), 'cpu').train.maxEpochs).toBe(4);
  expect(chooseSettings(DATA, summary(8000), 'cpu').train.maxEpochs).toBe(4);
  expect(chooseSettings(DATA, summary(20_000), 'cpu').train.maxEpochs).toBe(2);
  expect(chooseSettings(DATA, summary(1_000_000), 'cpu').train.maxEpochs).toBe(1);
});

test('text that is not English gets a multilingual encoder', () => {
  const encoderOn = (device: Device) =>
    chooseSettings(DATA, summary(5000), device, { multilingual: true }).encoder;
  expect(encoderOn('cpu')).toMatch(/multilingual-MiniLM/);
  expect(encoderOn('cuda')).toMatch(/xlm-roberta/);
});

test('bf16 is written only for a GPU on which it has worked', () => {
  const precision = (bf16: boolean) => chooseSettings(DATA, summary(5000), 'cuda', { bf16 }).train.precision;
  expect([precision(true), precision(false)]).toEqual(['bf16', undefined]);
});

test('a GPU gets roberta-base and every input', () => {
  expect(readBack(chooseSettings(DATA, summary(1_000_000), 'cuda'))).toMatchObject({
    inputs: [...INPUTS, 'near'],
    encoder: 'FacebookAI/roberta-base',
    train: { maxEpochs: 4 },
  });
});

test('the inputs are those that the data supports', () => {
  const inputs = (...features: DataSummary['features']) =>
    readBack(chooseSettings(DATA, summary(100, { features }), 'cpu')).inputs;
  expect(inputs()).toEqual(['single']);
  expect(inputs('replies')).toEqual(['single', 'pair', 'last3']);
  expect(inputs('replies', 'authors')).toEqual(['single', 'pair', 'near']);
  expect(readBack(chooseSettings(DATA, undefined, 'cpu')).inputs).toBeUndefined();
});

test('the text alone is combined with the n-grams, and so is whatever context the data has', () => {
  const members = (...features: DataSummary['features']) =>
    readBack(chooseSettings(DATA, summary(100, { features }), 'cpu')).systems.map(({ combine }) =>
      combine!.join(' '),
    );
  expect(members()).toEqual(['single ngram']);
  expect(members('replies')).toEqual(['pair ngram', 'last3 ngram']);
  expect(members('replies', 'times')).toEqual(['pair ngram', 'last3 structure ngram']);
  expect(members('replies', 'authors')).toEqual(['pair ngram', 'near structure ngram']);
});

test('plain tc is left out where no chain has more than two claims', () => {
  const inputs = (claims: number, device: Device, ...features: DataSummary['features']) => {
    const found = summary(100, { features });
    found.splits.train.chainLengths = [{ claims: 2, items: 100 }];
    found.splits.test.chainLengths = [{ claims, items: 100 }];
    return readBack(chooseSettings(DATA, found, device)).inputs;
  };
  expect(inputs(2, 'cpu', 'replies')).toEqual(['single', 'pair']);
  expect(inputs(2, 'cuda', 'replies', 'authors')).toEqual(['single', 'pair', 'tc+u', 'near']);
  expect(inputs(3, 'cpu', 'replies')).toEqual(['single', 'pair', 'last3']);
});

test.each(['cpu', 'cuda'] as const)('each setting for %s has an effect, whatever the task', (device) => {
  const root = scratchFolder();
  mkdirSync(join(root, 'pipelines'));
  for (const found of [undefined, summary(100, { features: [] }), summary(1_000_000)]) {
    writeFileSync(join(root, 'pipelines/a.yaml'), pipelineText(chooseSettings(DATA, found, device), '..'));
    expect(Object.values(loadPipeline(root, 'a').idleOn!).flat()).toEqual([]);
  }
});

test('a powerset head can be added to what is written', () => {
  const root = scratchFolder();
  mkdirSync(join(root, 'pipelines'));
  const choices = chooseSettings(DATA, summary(100), 'cpu');
  writeFileSync(
    join(root, 'pipelines/a.yaml'),
    pipelineText({ ...choices, train: { head: 'powerset' } }, '..'),
  );
  expect(loadPipeline(root, 'a').idleOn!.multilabel).toEqual([]);
});

test('any path stays text', () => {
  const path = './a: b #c\n"d" \\ \u2028 é';
  const choices = { ...chooseSettings({ path, format: 'table' }, undefined, 'cpu'), encoder: path };
  expect(readBack(choices)).toMatchObject({ data: { path, format: 'table' }, encoder: path });
});

test('each setting in a comment is valid once it is uncommented', () => {
  const text = pipelineText(chooseSettings(DATA, undefined, 'cpu'), '..').replaceAll(/# (?=\w+: )/g, '');
  const { data, inputs } = pipelineFileSchema.parse(parse(text));
  expect(Object.keys(data).sort()).toEqual(['columns', 'labels', 'path', 'split']);
  expect(inputs).toBeDefined();
});
