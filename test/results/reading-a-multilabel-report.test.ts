import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { reportSettingsSchema } from '@threadwise/contracts';
import { terminalSummary } from '@threadwise/report';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import type { SimulatedSystem, Simulation } from '../support/simulated-inputs.ts';
import { simulateReport } from '../support/simulated-report.ts';
import { filesUnder } from '../support/workspace.ts';

const system = (name: string, model: SimulatedSystem['model'], accuracy: number): SimulatedSystem => ({
  name,
  model,
  accuracy,
  input: null,
  folds: 5,
  resampled: model === 'mtl',
});

const TEXTS = {
  systems: [system('mtl', 'mtl', 0.5), system('mtl-lp', 'mtl', 0.9)],
  labelling: { task: 'multilabel', targets: [] },
  labels: ['[]', '["a"]', '["a","b"]', '["=c"]'],
  replies: false,
  threads: 80,
} satisfies Simulation;

async function read(simulation: Simulation) {
  const { out, results } = await simulateReport(scratchFolder(), simulation);
  const files = new Map(filesUnder(out).map((file) => [relative(out, file), readFileSync(file, 'utf8')]));
  const words = terminalSummary(results).replace(/\s+/g, ' ');
  for (const text of [words, ...files.values()]) expect(text).not.toMatch(/NaN|Infinity|undefined\b|null\b/);
  return { results, files, words, file: (...path: string[]) => files.get(join(...path))! };
}

test('texts without threads are ranked by JSS, with no word of context or threads', async () => {
  const scores = [{ system: 'mtl', jss: 48.57, exactMatch: 37.9 }];
  const { results, file, words } = await read({
    ...TEXTS,
    report: { published: { source: 'a notebook', scores } },
  });
  const best = results.systems[3]!.jss!.mean.toFixed(1);
  expect(words).toContain(`mtl-lp is the best on validation, and has a test JSS of ${best}.`);
  expect(words).toMatch(
    /Second on validation is mtl\. .* allows for other seeds and other test texts together \(p < 0\.001\)\./,
  );
  expect(words).toMatch(
    /Over the resampled splits, mtl-lp scores [\d.]+ points above mtl \(Welch's p < 0\.001\)/,
  );
  expect(words).toContain('a mean over the folds of cross-validation.');
  const shown = file('index.html').replace(/<style>[^]*<\/style>/, '');
  expect(`${words} ${shown}`).not.toMatch(/context|thread(?!wise)|chain/i);

  expect(file('tables', 'results.md')).toContain(
    '| System | JSS | Published | Exact match | Published exact match |',
  );
  expect(file('tables', 'results.md')).toMatch(
    /^\| mtl \| [^|]+ \| 48\.6 \| [^|]+ \| 37\.9 \|.* learningRate 7\.5e-6 \|$/m,
  );
  expect(file('tables', 'welch-tests.md')).toContain('| mtl-lp | mtl | +');
  expect(file('tables', 'bootstrapped-curves.md')).toContain('| mtl-lp | 60% | 48 |');
  const both = results.data.cooccurrence!.items[2]![1]!;
  expect(file('tables', 'cooccurrence.md')).toContain(`| b | a | ${both} |`);
  expect(file('tables', 'cooccurrence.csv')).toContain("'=c");
  expect(file('charts', 'cooccurrence-4-mtl-lp.svg')).toContain('Predicted by mtl-lp');
});

test('with threads, context is judged by JSS', async () => {
  const systems: SimulatedSystem[] = [
    { name: 'pair', input: 'pair', accuracy: 0.5 },
    { name: 'tc+u', input: 'tc+u', accuracy: 0.9 },
  ];
  const { file, words } = await read({ ...TEXTS, systems, replies: true, threads: 20 });
  expect(words).toMatch(/Context helped: [\d.]+ points of JSS over pair\./);
  expect(file('tables', 'structure.md')).toContain('Test JSS by the structure');
  expect(file('index.html')).toContain('✓ {a, b}');
});

test('between two systems that no seed changes, only the test texts count', async () => {
  const systems = [system('br', 'logistic', 0.5), system('lp', 'logistic', 0.9)];
  const { words } = await read({ ...TEXTS, systems, runs: 1 });
  expect(words).toContain('so the interval allows only for other test texts (p < 0.001).');
});

test('each subset has a page with its own published figures, and the first page has their mean', async () => {
  const scores = [
    { system: 'mtl', targetF1: 11.1 },
    { system: 'mtl', subset: 'DT_HC', targetF1: 22.2, sd: 1.5 },
    { system: 'mtl', subset: 'HC_BS', targetF1: 33.3 },
  ];
  const { results, file, words } = await read({
    ...TEXTS,
    systems: TEXTS.systems.slice(0, 1),
    labelling: { task: 'multi-target', targets: ['Trump', 'Clinton'] },
    labels: ['["FAVOR","AGAINST"]', '["AGAINST","FAVOR"]', '["NONE","NONE"]'],
    subsets: [
      { name: 'DT_HC', inMean: true },
      { name: 'DT_TC', inMean: false },
    ],
    report: { published: { source: 'a notebook', scores } },
  });
  expect(words).toContain('has a mean test target F1 of');
  expect(words).toContain('the unweighted mean over DT_HC, without DT_TC.');
  const [first, second] = results.subsets.map(({ systems }) => systems[0]!.score.mean.toFixed(1));
  expect(file('tables', 'subsets.md')).toContain(`| majority | ${first!} | ${second!} | ${first!} |`);
  expect(file('tables', 'results.md')).toMatch(/\| 11\.1 \|[^]*not run here: mtl on HC\\_BS 33\.3\./);

  const table = (name: string) => file('subsets', 'subset-1-dt-hc', 'tables', `${name}.md`);
  expect(table('results')).toContain('| 22.2 ± 1.5 |');
  expect(table('confusion')).toContain('| Trump: FAVOR | Trump: NONE |');
  expect(table('confusion')).not.toMatch(/Trump.*Clinton/);
  expect(table('cooccurrence')).toContain('| Clinton: AGAINST | Trump: FAVOR |');
  expect(table('cooccurrence')).not.toMatch(/Trump.*Trump/);
  expect(file('subsets', 'subset-2-dt-tc', 'tables', 'results.md')).not.toContain('Published');
});

test('a published entry needs a figure', () => {
  const published = { source: 'a notebook', scores: [{ system: 'mtl', sd: 1 }] };
  expect(() => reportSettingsSchema.parse({ published })).toThrow('Give at least one of');
});

test('with one run, the terminal claims no spread, and names the best system once', async () => {
  const { words, file } = await read({ ...TEXTS, runs: 1 });
  expect(words.split('is the best on validation')).toHaveLength(2);
  expect(words).toContain('Each score is from one run;');
  expect(file('tables', 'confusion.md')).toContain('it counts only errors');
});
