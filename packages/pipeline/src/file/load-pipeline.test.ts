import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { loadPipeline } from './load-pipeline.ts';
import { resolveSystems } from './systems.ts';

const DATA = 'data: { path: data/forum.csv }\n';
const NO_END =
  'has no maxEpochs, which a warm-up or a linear schedule needs. Set maxEpochs, or set schedule to constant and warmup to 0.';

function load(files: Record<string, string>, name = 'a') {
  const root = scratchFolder();
  mkdirSync(join(root, 'pipelines'));
  for (const [file, text] of Object.entries(files))
    writeFileSync(join(root, 'pipelines', `${file}.yaml`), text);
  return loadPipeline(root, name);
}

function refusal(files: Record<string, string>, name?: string): string {
  try {
    load(files, name);
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
  throw new Error('the file was accepted');
}

test('data.path is enough, and is relative to the workspace', () => {
  const pipeline = load({ a: DATA });
  expect(pipeline.data.path).toBe(join(pipeline.root, 'data/forum.csv'));
  expect(pipeline.store).toBe(join(pipeline.root, '.threadwise'));
  const names = resolveSystems(pipeline).map(({ name }) => name);
  expect(names).toEqual(['ngram', 'structure', 'single', 'pair', 'tc', 'tc+t', 'tc+u', 'tc+u+t']);
});

test.each([
  ['', ['lr']],
  ['ngram: true', ['ngram', 'lr']],
])('beside cross-validated systems, the n-gram row must be asked for: %j', (line, names) => {
  const pipeline = load({ a: `${DATA}systems: [{ name: lr, model: logistic }]\n${line}` });
  expect(resolveSystems(pipeline).map(({ name }) => name)).toEqual(names);
});

test('a byte-order mark, CRLF, an empty key and a rate without a point are read', () => {
  const text = '\uFEFFdata:\r\n  path: x.csv\r\nsearch:\r\ntrain:\r\n  learningRate: 1e-5\r\n';
  expect(load({ a: text }).train).toEqual({ learningRate: 1e-5 });
});

test.each(['b', 'b.yaml', './b.yaml', 'pipelines/b.yaml'])(
  'extends: %s merges maps and replaces lists',
  (name) => {
    const pipeline = load({
      a: `extends: ${name}\ninputs: [tc]\nsearch: null\nrecipe: paper\ntrain: { maxEpochs: null }`,
      b: `${DATA}inputs: [pair]\nsearch: { grid: { dropout: [0.1, 0.2] } }\ntrain: { maxEpochs: 9, patience: 7 }`,
    });
    expect(pipeline).toMatchObject({ inputs: ['tc'], train: { maxEpochs: null, patience: 7 } });
    expect(pipeline.search).toBeUndefined();
  },
);

test("a system's own settings win over the pipeline's and its grid, and those over the recipe", () => {
  const a = `${DATA}ngram: false
structure: false
train: { patience: 7, batchSize: 8 }
search: { grid: { learningRate: [0.1, 0.2], dropout: [0.3, 0.4] } }
systems: [{ name: mine, input: tc, recipe: paper, train: { batchSize: 4, dropout: 0 } }]`;
  const common = { sampling: 'half', patience: 7, batchSize: 4, dropout: 0 };
  expect(resolveSystems(load({ a }))).toMatchObject([
    { name: 'mine', points: [0.1, 0.2].map((learningRate) => ({ ...common, learningRate })) },
  ]);
});

test.each([
  ['seed: 3', '2: unknown key "seed". Did you mean "seeds"?'],
  ['train:\n  patience: 1\n  max_epochs: 4', '4: unknown key "train.max_epochs". Did you mean "maxEpochs"?'],
  ['significance: { alfa: 0.1 }', '2: unknown key "significance.alfa". Did you mean "alpha"?'],
  [
    'systems:\n  - name: x\n    search: { grid: { dropuot: [0] } }',
    '4: unknown key "systems[0].search.grid.dropuot". Did you mean "dropout"?',
  ],
  ['curve: { colourfulness: 1 }', '2: unknown key "curve.colourfulness". Use one of: shares, seeds.'],
  ['inputs:\n  - pair\n  - TC+U', '4: inputs[1] is "TC+U". Did you mean "tc+u"?'],
  ['inputs: [tcu]', '2: inputs[0] is "tcu". Did you mean "tc+u"?'],
  ['maxEpochs: 4', '2: unknown key "maxEpochs". It belongs under `train`, as in train: { maxEpochs: ... }.'],
  ['inputs: pair', '2: inputs is "pair": expected a list, such as [a, b].'],
  ['seeds: [1, 1]', '2: seeds is [1,1]: a value is listed twice.'],
  ['seeds: 0', '2: seeds is 0: too small: expected number to be >=1.'],
  ['seeds: many', '2: seeds is "many": expected a number or a list, such as [a, b].'],
  ['device: gpu', '2: device is "gpu": expected auto, cpu, webgpu, cuda or cuda:<number>.'],
  ['device: cuda:-1', '2: device is "cuda:-1": expected auto, cpu, webgpu, cuda or cuda:<number>.'],
  ['seeds: 1\nseeds: 2', '3: not valid YAML: Map keys must be unique.'],
  ['inputs: []\nngram: false', '2: there is nothing to run. List an input or a system.'],
  ['significance: { baseline: piar }', '2: the baseline "piar" is not a system. Did you mean "pair"?'],
  [
    'systems: [{ name: x }]',
    '2: "x" needs an `input`: single, pair, near, tc or last<n>, and then any of +initial, +t, +u, +roles, +meta.',
  ],
  ['systems: [{ name: random, input: tc }]', '2: another row is named "random". Rename this one.'],
  [
    'systems: [{ name: x, input: tc+t, control: shuffled-authors }]',
    '2: shuffled-authors does not apply to tc+t. Use one of: tc+u, tc+u+t, near.',
  ],
  [
    'systems: [{ name: x, predictions: p.csv, input: tc }]',
    '2: "x" is a file of predictions, on which `input` has no effect. Remove it.',
  ],
  [
    'seeds: 3\nbestOf: 5',
    '3: bestOf is 5, but the number of seeds is 3. Lower it, set it to null, or add seeds.',
  ],
  ['curve: { shares: [1] }', '2: a curve needs a share below 1. Add one, or remove `curve`.'],
  [
    'significance: { alpha: 0.0005 }',
    '2: an interval at the level 0.0005 needs at least 4000 resamples. Raise significance.bootstrapRounds or significance.alpha.',
  ],
  ['seeds: [-1]', '2: seeds[0] is -1: too small: expected number to be >=0.'],
  ['train:\n  patience: 1\n  maxEpochs: null', `4: training ${NO_END}`],
  ['recipe: paper\ntrain: { warmup: 0.1 }', `3: training ${NO_END}`],
  ['recipe: paper\nsearch: { grid: { schedule: [constant, linear] } }', `3: training ${NO_END}`],
  [
    'systems:\n  - { name: x, input: tc }\n  - { name: y, input: tc, train: { maxEpochs: null } }',
    `4: "y" ${NO_END}`,
  ],
  ['train: { warmup: 0.2 }\nsystems: [{ name: x, input: tc, recipe: paper }]', `2: "x" ${NO_END}`],
  [
    'systems: [{ name: x, model: fasttext, grid: { c: [1] } }]',
    '2: the model fasttext has no setting `c`. Its grid takes: dimension, wordNgrams, epochs, learningRate.',
  ],
  [
    'systems: [{ name: x, model: mtl, head: powerset, grid: { alpha: [1] } }]',
    '2: "x" has the powerset head, on which `alpha` has no effect. Remove it.',
  ],
  [
    'systems: [{ name: x, model: logistic, input: tc }]',
    '2: "x" is a logistic regression on words, on which `input` has no effect. Remove it.',
  ],
  [
    'systems: [{ name: x, model: mtl, encoder: e, vectors: { path: v } }]',
    '2: "x" is an MTL net on your vectors, on which `encoder` has no effect. Remove it.',
  ],
  [
    'systems: [{ name: x, input: tc, head: powerset }]',
    '2: "x" is a fine-tuned encoder, so `head` belongs under its `train`. Move it there.',
  ],
  [
    'resamples: {}',
    '2: `resamples` needs a cross-validated system that is not fine-tuned, such as model: logistic. Add one.',
  ],
  [
    'systems: [{ name: mtl, model: mtl }]\nbootstrapCurve: { systems: [mlt] }',
    '3: "mlt" is not a cross-validated system that is quick to fit. Did you mean "mtl"?',
  ],
  ['subsets: [DT_HC, dt_hc]', '2: the subset "dt_hc" is listed twice. Remove one.'],
  ['subsets: [{ name: a, inMean: false }]', '2: no subset counts in the mean. Remove one `inMean: false`.'],
  ['subsets: [{ name: a, inmean: false }]', '2: unknown key "subsets[0].inmean". Did you mean "inMean"?'],
  ['extends: a', '2: extending a leads in a circle. Remove one `extends`.'],
  [
    'inputs: [last3+role]',
    '2: inputs[0] is "last3+role": expected single, pair, near, tc or last<n>, and then any of +initial, +t, +u, +roles, +meta.',
  ],
  [
    'systems: [{ name: x, combine: [ngram, structur] }]',
    '2: "structur" is not a system. Did you mean "structure"?',
  ],
  [
    'systems: [{ name: x, combine: [ngram, x] }]',
    '2: "x" cannot be combined: only a model that is trained here on the messages can.',
  ],
  [
    'systems: [{ name: x, combine: [a, b] }, { name: a, model: ngram }, { name: b, model: logistic }]',
    '2: the systems of "x" are held out on different items. Give them one `protocol`.',
  ],
  [
    'systems: [{ name: x, combine: [a, ngram] }, { name: a, model: structure, head: powerset }]',
    '2: the systems of "x" predict different things. Give them one `head`.',
  ],
  [
    'systems: [{ name: x, combine: [ngram, structure] }]\nstructure: false',
    '2: `structure: false` leaves out "structure". Remove that key, or this member.',
  ],
  [
    'systems: [{ name: x, combine: [near, ngram] }]',
    '2: "near" is not among the `inputs`. Add it there, or remove this member.',
  ],
  ['extends: z', '2: there is no pipelines/z.yaml to extend.'],
])('%j is refused at its line', (text, message) => {
  expect(refusal({ a: DATA + text })).toBe(`pipelines/a.yaml:${message}`);
});

test('a workspace can extend a shipped pipeline by its name', () => {
  const { root } = load({ a: DATA, b: 'extends: shipped' });
  mkdirSync(join(root, 'node_modules/threadwise/pipelines'), { recursive: true });
  writeFileSync(join(root, 'node_modules/threadwise/pipelines/shipped.yaml'), DATA);
  expect(loadPipeline(root, 'b').data.path).toBe(join(root, 'data/forum.csv'));
});

test('a mistake in an extended file is placed in that file', () => {
  const files = { a: 'extends: b\ntrain: { patience: 1 }', b: `${DATA}\ntrain: { dropout: 2 }` };
  expect(refusal(files)).toMatch(/^pipelines\/b.yaml:3: train.dropout is 2/);
});

test('an empty file and a mistyped name are explained', () => {
  expect(refusal({ a: '' })).toBe('pipelines/a.yaml:1: data.path is missing. Add it.');
  expect(refusal({ demo: DATA }, 'deom')).toMatch(/no .*deom.yaml. Did you mean "demo"\?$/);
});

test.each(['demo', 'pipelines/demo.yml'])(
  '%j, for a file that ends in .yml, is told to rename it',
  (name) => {
    const root = scratchFolder();
    mkdirSync(join(root, 'pipelines'));
    writeFileSync(join(root, 'pipelines', 'demo.yml'), DATA);
    expect(() => loadPipeline(root, name)).toThrow(/demo\.yml: .* must end in \.yaml/);
  },
);

test.each(['demo.yaml', 'demo.yml', 'pipelines/demo', 'pipelines/demo.yaml'])(
  'the path %j is answered with the name to give',
  (path) => {
    expect(refusal({ demo: DATA }, path)).toMatch(/is a path\. Give only the name.* Did you mean "demo"\?$/);
  },
);

test.each(['.', '..'])('a pipeline may not be named %j', (name) => {
  expect(refusal({ [name]: DATA }, name)).toContain(`"${name}" cannot name a pipeline's folder.`);
});

test('a bare path for the data is shown in its map', () => {
  expect(refusal({ a: 'data: x/y.csv' })).toBe(
    'pipelines/a.yaml:1: data is "x/y.csv". Write data: { path: "x/y.csv" }.',
  );
});

test.each(['train: &a { train: *a }', 'systems: &a [{ name: x, input: *a }]'])(
  'an alias that holds itself is refused: %s',
  (line) => {
    expect(refusal({ a: DATA + line })).toContain('a.yaml:2: *a stands inside the value that it names');
  },
);

test('an alias may repeat a value, but not a billion times', () => {
  const systems = 'systems: [{ name: x, input: tc, train: *a }]';
  const pipeline = load({ a: `${DATA}inputs: [pair]\ntrain: &a { dropout: 0 }\n${systems}` });
  expect(pipeline.systems[0]!.train).toEqual({ dropout: 0 });
  const levels = Array.from({ length: 9 }, (_, i) => `k${i + 1}: &k${i + 1} [${`*k${i},`.repeat(10)}]`);
  expect(refusal({ a: `${DATA}k0: &k0 [x]\n${levels.join('\n')}` })).toContain('Excessive alias count');
});
