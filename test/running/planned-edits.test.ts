import type { Plan } from '@threadwise/runner';
import { expect, test } from 'vitest';
import { createExperiment } from '../support/edits.ts';
import { runThroughNx, trainings } from '../support/results.ts';
import { createWorkspace, filesUnder } from '../support/workspace.ts';

// The short form of test/long/edits-and-what-they-train.test.ts.
test('plan says what edits to data behind a link will train, and nx trains just that', async () => {
  const { workspace, pipeline, edits, plan } = await createExperiment({ inputs: ['tc+t', 'tc+u'] });
  const states = ({ tasks }: Awaited<ReturnType<typeof plan>>, wanted: string) =>
    tasks.flatMap(({ id, state }) => (state === wanted ? [id] : []));

  const first = await plan();
  expect(trainings(states(first, 'run'))).toEqual(['train/tc-t/seed-100', 'train/tc-u/seed-100']);
  expect(states(first, 'waits')).toEqual([
    'predict/tc-t/seed-100',
    'calibrate/tc-t/seed-100',
    'predict/tc-u/seed-100',
    'calibrate/tc-u/seed-100',
    'evaluate',
    'report',
  ]);
  expect(first.rates).toMatchObject([{ encoder: 'encoder', runs: 0 }]);
  expect(first.tasks.find(({ kind }) => kind === 'train')!.seconds).toBeGreaterThan(0);
  expect(filesUnder(workspace.path('.threadwise'))).toEqual([]);
  await workspace.run('small', '--until', 'train');

  edits['data moved behind a link']();
  await edits['every author renamed']();
  await edits['reordered rows']();
  await edits["a test item's label"]();
  await edits["a training message's time"]();
  const second = await plan();
  const task = (id: string) => second.tasks.find((other) => other.id === id)!;
  expect(task('ingest').reason).toBe(`inputs changed: ${pipeline.data.path}`);
  expect(task('train/tc-t/seed-100').reason).toBe('inputs changed: featurise/tc-t:train.arrow');
  expect(task('predict/tc-u/seed-100')).toMatchObject({ stage: 'train', state: 'cached', tokens: 0 });
  expect(second).toMatchObject({ moves: [], rates: [{ runs: 2 }] });

  const ran = await runThroughNx(workspace, 'small');
  expect(trainings(ran)).toEqual(['train/tc-t/seed-100']);
  expect(ran).toEqual([...states(second, 'run'), ...states(second, 'waits')].sort());

  const { splits } = JSON.parse(workspace.read('artifacts/small/featurise/tc-t/statistics.json')) as {
    splits: Record<string, { tokens: number }>;
  };
  expect(task('train/tc-t/seed-100').tokens).toBe(splits.train!.tokens + splits.validation!.tokens);

  const split = { method: 'hashed', shares: { train: 60, validation: 30, test: 10 } };
  workspace.writePipeline('small', { ...pipeline, data: { ...pipeline.data, split } });
  const { stdout } = await workspace.threadwise('plan', 'small', '--until', 'ingest');
  expect(stdout).toMatch(/^run +ingest +settings changed: split\.shares/);
  expect(stdout.match(/moved from \w+ to \w+/g)).toEqual(['moved from train to validation']);
}, 300_000);

test('plan counts two equal runs once, as a run makes them once', async () => {
  const workspace = await createWorkspace();
  // No message is long enough for either limit to cut it.
  const systems = ['a', 'b'].map((name, i) => ({ name, input: 'single' as const, maxTokens: 400 + i }));
  workspace.writePipeline('small', { inputs: [], systems, seeds: 1 });
  const { stdout } = await workspace.threadwise('plan', 'small', '--json', '--no-measure');
  const { tasks } = JSON.parse(stdout) as Plan;
  const [first, second] = tasks.filter(({ kind }) => kind === 'train');
  expect(first!.tokens).toBeGreaterThan(0);
  expect(second).toMatchObject({ state: 'waits', reason: 'is the same as train/a/seed-100', tokens: 0 });
  expect(trainings(await workspace.run('small', '--until', 'train'))).toHaveLength(1);
});

test('plan names no log that it has removed, and pull no place that is not there', async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('small', { inputs: [], ngram: true });
  await workspace.run('small');
  expect(await workspace.threadwise('pull', 'small', 'nowhere')).toMatchObject({ code: 2, stdout: '' });

  workspace.write('data/debates.csv', 'id,words,label\n1,a,b');
  const { stderr } = await workspace.threadwise('plan', 'small');
  expect(stderr).toContain('there is no column "text"');
  expect(stderr).not.toContain('Log:');
});
