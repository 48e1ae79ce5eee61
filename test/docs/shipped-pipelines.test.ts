import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipelineJsonSchema } from '@threadwise/contracts';
import { buildGraph, loadPipeline, pipelineNames, type TaskNode } from '@threadwise/pipeline';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/checkout.ts';

/** Trials and runs of an encoder. */
const EXPECTED = {
  'context-abuse': [50, 50],
  demo: [0, 6],
  iac: [0, 10],
  rumoureval: [0, 6],
  stac: [0, 36],
  'sdk-controls': [0, 70],
  'sdk-curve': [360, 108],
  'sdk-full': [60, 60],
  'sdk-published': [0, 60],
  'sqdc-binary': [60, 60],
  'sqdc-challenge': [60, 60],
  'sqdc-minilm': [0, 3],
  'sqdc-published': [0, 6],
  'sqdc-recipes': [0, 12],
  'sqdc-resplit': [60, 60],
  'sqdc-resplit-minilm': [0, 18],
};

function tasks(name: string, kind: string): TaskNode[] {
  const { nodes } = buildGraph(loadPipeline(CHECKOUT, name));
  return nodes.filter((node): node is TaskNode => node.type === 'task' && node.kind === kind);
}

test.each(Object.entries(EXPECTED))('%s has %j trials and runs', (name, counts) => {
  const ofEncoders = (kind: string) =>
    tasks(name, kind).filter(({ settings }) => (settings as { model: string }).model === 'encoder');
  expect([ofEncoders('trial').length, ofEncoders('train').length]).toEqual(counts);
});

test.each(pipelineNames(CHECKOUT))('%s loads, and has a report', (name) => {
  expect(tasks(name, 'report')).toHaveLength(1);
});

test.each(pipelineNames(CHECKOUT))('%s has no setting without effect', (name) => {
  const { data, idleOn } = loadPipeline(CHECKOUT, name);
  const several = { brexit: 'multilabel', mftc: 'multilabel', etc: 'multi-target' } as const;
  const [, task = 'single-label'] = Object.entries(several).find(([format]) => format === data.format) ?? [];
  expect(idleOn![task]).toEqual([]);
});

test.each([
  ['brexit', 1, 11],
  ['etc', 3, 36],
  ['mftc', 7, 11],
])("%s cross-validates the paper's grids on %d subsets", (name, subsets, alphas) => {
  const sizes = tasks(name, 'cross-validate').map(
    ({ settings }) => (settings as { train: object[] }).train.length,
  );
  expect(sizes).toEqual(Array(subsets).fill([10, 10, 6, 6, 1, 1, alphas]).flat());
});

function settingsBySystem(name: string) {
  const firstRuns = tasks(name, 'train').filter(({ id }) => id.endsWith('seed-100'));
  return Object.fromEntries(firstRuns.map(({ id, settings }) => [id.split('/')[1]!, settings]));
}

test("sqdc-published trains with the settings of the paper's Table 6", () => {
  const paper = (learningRate: number) => ({
    train: { learningRate, dropout: 0.25, sampling: 'undersampled', patience: 5, pooling: 'first' },
  });
  expect(settingsBySystem('sqdc-published')).toMatchObject({ single: paper(5e-5), pair: paper(2.5e-5) });
});

test("sdk-published trains with the rates and dropouts of the paper's Table 3", () => {
  const paper = (learningRate: number, dropout: number) => ({
    train: { learningRate, dropout, sampling: 'half' },
  });
  expect(settingsBySystem('sdk-published')).toMatchObject({
    single: paper(7.5e-6, 0.5),
    pair: paper(7.5e-6, 0.25),
    tc: paper(7.5e-6, 0.25),
    'tc-t': paper(7.5e-6, 0.25),
    'tc-u': paper(1e-5, 0.25),
    'tc-u-t': paper(7.5e-6, 0.25),
  });
});

test('the JSON Schema is current; `npm run schema` writes it', () => {
  const committed: unknown = JSON.parse(
    readFileSync(join(CHECKOUT, 'pipelines/pipeline.schema.json'), 'utf8'),
  );
  expect(committed).toEqual(pipelineJsonSchema());
});
