import { pipelineFileSchema } from '@threadwise/contracts';
import { filesOf } from '@threadwise/lists';
import { expect, test } from 'vitest';
import { buildGraph } from './build-graph.ts';
import { type TaskNode, upToStage, withAncestors } from './graph.ts';

function graphOf(file: object) {
  const parsed = pipelineFileSchema.parse({
    data: { path: '/forum.csv' },
    ngram: false,
    structure: false,
    ...file,
  });
  return buildGraph({ ...parsed, name: 'a', root: '/' });
}

function tasksOf(file: object, ...kinds: string[]): TaskNode[] {
  return graphOf(file).nodes.filter(
    (node): node is TaskNode => node.type === 'task' && kinds.includes(node.kind),
  );
}

const RATES = { learningRate: [1, 2, 3, 4, 5] };
const EVERYTHING = {
  ngram: true,
  inputs: ['pair', 'tc+u'],
  controls: ['shuffled-authors'],
  systems: [
    { name: 'elsewhere', predictions: '/p.csv' },
    { name: 'lr', model: 'logistic' },
    { name: 'xld', model: 'mtl', grid: { alpha: [0.1, 0.5] } },
    { name: 'elmo', model: 'mtl', vectors: { path: '/v.npy', ids: '/v.csv' } },
  ],
  resamples: {},
  bootstrapCurve: { systems: ['xld', 'elmo'], alpha: 0.2 },
  search: { grid: RATES, halving: {} },
  curve: { shares: [0.5] },
};

test.each([[undefined], [['A', 'B']]])(
  'with the subsets %j, each node comes after what it depends on, and has its own id',
  (subsets) => {
    const seen = new Set<string>();
    for (const { id, after } of graphOf({ ...EVERYTHING, subsets }).nodes) {
      expect(after.filter((parent) => !seen.has(parent))).toEqual([]);
      expect(seen).not.toContain(id);
      seen.add(id);
    }
  },
);

test('nothing that trains or selects is given a file of the test split', () => {
  const given = tasksOf(EVERYTHING, 'trial', 'select', 'train', 'train-ngram').flatMap(({ inputs, chosen }) =>
    filesOf([inputs, chosen?.selection]).map((reference) => reference.replace(/\/.*:/, ':')),
  );
  expect([...new Set(given)].sort()).toEqual([
    'characters:train.arrow',
    'characters:validation.arrow',
    'encoder:config',
    'encoder:weights',
    'featurise:train.arrow',
    'featurise:validation.arrow',
    'ingest:labelling.json',
    'select:selection.json',
    'trial:history.json',
  ]);
});

test('cross-validation and refits are given no file of the test split, and only resamples its labels', () => {
  const given = (...kinds: string[]) => {
    const files = filesOf(tasksOf(EVERYTHING, ...kinds).map(({ inputs }) => inputs));
    return [...new Set(files.map((file) => file.replace(/\/.*?(\/development|\/test)?:/, '$1:')))].sort();
  };
  expect(given('cross-validate', 'refit')).toEqual([
    'cross-validate:choice.json',
    'cross-validate:held-out.parquet',
    'embed/development:vectors.arrow',
    'import-vectors:development.arrow',
    'ingest:labelling.json',
    'pool:folds.parquet',
    'pool:texts.development.parquet',
  ]);
  const { nodes } = graphOf(EVERYTHING);
  const readers = nodes.filter(
    (node) => node.type === 'task' && JSON.stringify(node.inputs).includes('groups.parquet'),
  );
  expect(readers.map(({ id }) => id)).toEqual(['resample/lr', 'resample/xld', 'resample/elmo']);
});

test("a grid has the paper's values unless set, and a curve fixes alpha only where it was searched", () => {
  const [lr] = tasksOf(EVERYTHING, 'cross-validate');
  expect((lr!.settings as { train: object[] }).train).toEqual(
    [0.001, 0.01, 0.1, 1, 10].flatMap((c) =>
      ['l1', 'l2'].map((penalty) => ({ head: 'relevance', c, penalty, thresholds: 'fixed' })),
    ),
  );
  expect(
    tasksOf(EVERYTHING, 'bootstrap-curve').map(({ settings }) => (settings as { fixed: object }).fixed),
  ).toEqual([{ alpha: 0.2, secondAlpha: null }, {}]);
});

test('subsets share the check, the encoder and the report, and no task or folder', () => {
  const graph = graphOf({ ...EVERYTHING, curve: undefined, subsets: ['DT_HC', 'HC_BS'] });
  const tasks = graph.nodes.filter((node) => node.type === 'task');
  const of = (subset: string) => tasks.filter((task) => task.subset === subset);
  expect(tasks.filter(({ subset }) => !subset).map(({ id }) => id)).toEqual(['evaluate', 'report']);
  expect(graph.nodes.filter(({ kind }) => kind === 'encoder')).toHaveLength(1);
  expect(of('DT_HC').filter(({ folder }) => folder.split('/')[1] !== 'dt-hc')).toEqual([]);
  const work = (subset: string) => JSON.stringify(of(subset).map((task) => ({ ...task, after: undefined })));
  expect(work('DT_HC').replaceAll('dt-hc', 'hc-bs').replaceAll('DT_HC', 'HC_BS')).toBe(work('HC_BS'));
});

test('halving narrows five trials to three, two and one, and only the last round trains to the end', () => {
  const file = { inputs: ['pair'], seeds: 2, search: { grid: RATES, halving: {} } };
  const stops = tasksOf(file, 'trial').map(({ settings }) => (settings as { stopAfter: unknown }).stopAfter);
  expect(stops).toEqual([1, 1, 1, 1, 1, 2, 2, 2, null, null]);
  expect(tasksOf(file, 'select').map(({ settings }) => settings)).toEqual([
    { keep: 3 },
    { keep: 2 },
    { keep: 1 },
  ]);
  const last = { selection: 'select/pair/round-3:selection.json', rank: 0 };
  expect(tasksOf(file, 'train').map(({ chosen }) => chosen)).toEqual([last, last]);
});

test('systems share what they have in common, and names that look alike get folders of their own', () => {
  const systems = [
    { name: 'A $(b)', input: 'tc' },
    { name: 'a/../b', input: 'tc', train: { dropout: 0 } },
    { name: '模型', input: 'tc' },
  ];
  expect(tasksOf({ systems, seeds: [7] }, 'featurise', 'train').map(({ id }) => id)).toEqual([
    'featurise/a-b',
    'train/a-b/seed-7',
    'train/a-b-2/seed-7',
  ]);
});

test('the ingest stage needs no encoder, and no encoder is fetched before the data is checked', () => {
  const graph = graphOf({ inputs: ['pair'] });
  expect(upToStage(graph, 'ingest').map(({ id }) => id)).toEqual(['data', 'ingest']);
  expect(graph.nodes.find(({ id }) => id === 'encoder/roberta-base')?.after).toEqual(['check']);
});

test('whatever trains waits for the imports, the folds and both checks', () => {
  const graph = graphOf(EVERYTHING);
  for (const { id } of tasksOf(EVERYTHING, 'trial', 'train', 'train-ngram', 'cross-validate')) {
    expect(withAncestors(graph, (node) => node.id === id).map((node) => node.id)).toEqual(
      expect.arrayContaining([
        'import-predictions/elsewhere/run-1',
        'check',
        'check-curve',
        'pool',
        'import-vectors/elmo',
      ]),
    );
  }
});

test('trials use a seed that no pipeline can list', () => {
  const { seed } = tasksOf(EVERYTHING, 'trial')[0]!.settings as { seed: number };
  expect(pipelineFileSchema.shape.seeds.safeParse([seed]).success).toBe(false);
});

test('evaluate is told the search that each system really had', () => {
  const systems = [{ name: 'fixed', input: 'tc', train: { dropout: 0 }, maxTokens: 64 }];
  const grid = { ...RATES, dropout: [0.1, 0.2] };
  const { settings } = tasksOf({ inputs: ['pair'], systems, search: { grid } }, 'evaluate')[0]!;
  const [pair, fixed] = (settings as { systems: { search: object; maxTokens: number }[] }).systems;
  expect([pair!.search, fixed!.search, fixed!.maxTokens]).toEqual([{ grid }, { grid: RATES }, 64]);
});
