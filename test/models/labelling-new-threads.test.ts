import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL_FOLDER, PREDICTIONS, SINGLE_LABEL, TEST_SIGHTINGS } from '@threadwise/contracts';
import { taskScore } from '@threadwise/labels';
import { type Debate, generateDebates, writeDebatesCsv } from '@threadwise/synthetic';
import { readJson, readParquet } from '@threadwise/tables';
import { beforeAll, describe, expect, test } from 'vitest';
import { exportModel, loadModel, type LoadOptions, type Prediction } from '@threadwise/cli';
import { CHECKOUT } from '../support/checkout.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { blobOf, outputsOf } from '../support/sharing.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const DEBATES = generateDebates({ threads: 300, seed: 7, planted: true, maxDepth: 2 });
const NEW = generateDebates({ threads: 3, seed: 9, planted: true });
const [CLAIMS, REPLIES] = [true, false].map((initial) =>
  NEW.flat().flatMap(({ id, parent }) => ((parent === null) === initial ? [id] : [])),
) as [string[], string[]];
let workspace: Workspace;

const messagesOf = (debates: Debate[]) =>
  debates.flat().map(({ parent, ...claim }) => ({ ...claim, parent_id: parent?.id }));
const load = (options: LoadOptions = {}) =>
  loadModel('forum', { workspace: workspace.root, device: 'cpu', threads: 1, ...options });
const logOdds = ([a, b]: number[]) => Math.log(a! / b!);
const sortedIds = (rows: { id: string }[]) => rows.map(({ id }) => id).sort();

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
  await writeDebatesCsv(workspace.path('data/debates.csv'), DEBATES);
  workspace.writePipeline('forum', {
    inputs: ['tc+u+t'],
    maxTokens: 64,
    ngram: true,
    seeds: 2,
    train: { maxEpochs: 2, batchSize: 16, learningRate: 3e-3, pooling: 'mean' },
  });
  await workspace.run('forum', '--until', 'evaluate');
  await writeDebatesCsv(workspace.path('data/new.csv'), NEW);
});

describe('on the test threads, the labels are those that were scored, and the odds are theirs, scaled and shifted', () => {
  test.each([
    { options: { system: 'ngram' }, runs: ['predict-ngram/ngram'] },
    { options: { system: 'tc+u+t', seed: 200 }, runs: ['predict/tc-u-t/seed-200'] },
    {
      options: { system: 'tc+u+t', ensemble: true },
      runs: ['predict/tc-u-t/seed-100', 'predict/tc-u-t/seed-200'],
    },
  ])('$options', async ({ options, runs }) => {
    const scored = await Promise.all(
      runs.map((run) =>
        readParquet(
          blobOf(workspace, outputsOf(workspace, 'forum').get(`${run}:predictions.parquet`)!),
          PREDICTIONS,
        ),
      ),
    );
    const model = await load(options);
    const ids = new Set(scored[0]!.map(({ id }) => id));
    const threads = DEBATES.filter((debate) => debate.some(({ id }) => ids.has(id)));
    const { predictions } = await model.classify(messagesOf(threads).reverse());
    await model.release();

    expect(sortedIds(predictions)).toEqual([...ids].sort());
    const byId = new Map(predictions.map((prediction) => [prediction.id, prediction]));
    const odds = scored[0]!.map(({ id, label }, i) => {
      const raw = logOdds([0, 1].map((c) => scored.reduce((sum, run) => sum + run[i]!.probabilities[c]!, 0)));
      expect(byId.get(id)!.label).toBe(runs.length === 1 ? label : model.labels[raw > 0 ? 0 : 1]);
      return { raw, calibrated: logOdds(Object.values(byId.get(id)!.probabilities)) };
    });
    expect(new Set(predictions.map(({ label }) => label)).size).toBe(2);
    odds.sort((a, b) => a.raw - b.raw);
    const [low, high] = [odds[0]!, odds.at(-1)!];
    const temperature = (high.raw - low.raw) / (high.calibrated - low.calibrated);
    expect(temperature).not.toBeCloseTo(1, 3);
    for (const { raw, calibrated } of odds)
      expect((calibrated - low.calibrated) * temperature).toBeCloseTo(raw - low.raw, 4);
  });
});

test("the report's ensemble is the model of predict --ensemble", async () => {
  const sightings = await readParquet(
    workspace.path('artifacts/forum/ingest/seen.test.parquet'),
    TEST_SIGHTINGS,
  );
  // The report sets aside the test items that repeat a training text, as some synthetic ones do.
  const ids = new Set(sightings.flatMap(({ id, seen }) => (seen === null ? id : [])));
  expect(ids.size).toBeLessThan(sightings.length);
  const threads = DEBATES.filter((debate) => debate.some(({ id }) => ids.has(id)));
  const truth = new Map(threads.flat().map(({ id, label }) => [id, label]));
  const model = await load({ system: 'tc+u+t', ensemble: true });
  const predictions = (await model.classify(messagesOf(threads))).predictions.filter(({ id }) => ids.has(id));
  await model.release();
  const score = taskScore(
    SINGLE_LABEL,
    predictions.map(({ id }) => truth.get(id)!),
    predictions.map(({ label }) => label),
  );

  const { ensemble } = (await workspace.results('forum')).systems.find(({ name }) => name === 'tc+u+t')!;
  expect(ensemble!.score).toBeCloseTo(score, 10);
  await workspace.run('forum');
  const [, ...rows] = workspace.read('artifacts/forum/report/tables/ensembles.csv').trim().split('\n');
  expect(rows.map((row) => row.split(',').filter((_, i) => [0, 1, 4, 7].includes(i)))).toEqual([
    ['"tc+u+t"', '2', String(ensemble!.validationScore), String(ensemble!.score)],
  ]);
  const choice = ['--system', 'tc+u+t', '--ensemble'];
  expect((await workspace.threadwise('predict', 'forum', 'data/new.csv', ...choice)).stderr).toContain(
    `seeds 100 + 200, validation macro-F1 ${ensemble!.validationScore.toFixed(1)}`,
  );
});

test('predict takes the best run on validation, and lists the messages that it leaves out', async () => {
  const { code, stdout, stderr } = await workspace.threadwise('predict', 'forum', 'data/new.csv', '--json');
  expect(code).toBe(0);
  const predictions = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Prediction);
  expect(sortedIds(predictions)).toEqual(REPLIES.toSorted());
  expect(Object.keys(predictions[0]!)).toEqual(['id', 'label', 'probabilities']);
  expect(stderr).toContain(
    `initial claim, and only replies are classified. Ids: ${CLAIMS.toSorted().join(', ')}`,
  );

  const { systems, verdict } = await workspace.results('forum');
  const { runs } = systems.find(({ name }) => name === verdict.headline)!;
  const best = Math.max(...runs.map(({ validationScore }) => validationScore!));
  const { seed } = runs.find(({ validationScore }) => validationScore === best)!;
  expect(stderr).toContain(
    `Using the system ${verdict.headline!} of forum, ${seed === null ? '' : `seed ${seed}, `}validation macro-F1 ${best.toFixed(1)}`,
  );
});

test('predictions for tables without ids name their file and row', async () => {
  workspace.write('chats/a.csv', 'chat_id,turn,text\nc,2,No\nc,1,Claim\nc,2,No\n');
  workspace.write('chats/b.csv', 'chat_id,turn,text\nd,1,Claim\n\nd,2,Yes\n');
  const keysIn = (csv: string) =>
    csv
      .trim()
      .split('\n')
      .map((line) => line.split(',').slice(0, 3).join());
  await workspace.threadwise(
    'predict',
    'forum',
    'chats/*.csv',
    '--system',
    'ngram',
    '--out',
    'out/chats.csv',
  );
  expect(keysIn(workspace.read('out/chats.csv'))).toEqual([
    'id,file,row',
    'c/2,chats/a.csv,2',
    'c/2,chats/a.csv,4',
    'd/2,chats/b.csv,4',
  ]);
  expect(keysIn(workspace.read('out/chats.skipped.csv'))).toEqual([
    'id,file,row',
    'c/1,chats/a.csv,3',
    'd/1,chats/b.csv,2',
  ]);

  const { stdout, stderr } = await workspace.threadwise(
    'predict',
    'forum',
    'chats/b.csv',
    '--system',
    'ngram',
  );
  expect(stdout).toMatch(/^id,row,label,.*\nd\/2,4,/);
  expect(stderr).toContain('Ids: d/1 (row 2)');
});

test('a Reddit dump, a workbook and Parquet get the predictions of the same thread in memory', async () => {
  const thread = [
    { id: '11', author: 'ann', time: 1710406800, text: 'Fund night buses.' },
    { id: '12', parent_id: '11', author: 'bob', time: 1710430560, text: 'Empty, and "dear"' },
    { id: '13', parent_id: '12', author: 'ann', time: 1710496860, text: 'Two\nlines\u2028here' },
    { id: '14', parent_id: '11', author: 'cy', time: 1710496860, text: 'Café trade grows' },
  ];
  const dump = thread.map(({ id, parent_id, author, time, text }) => ({
    id,
    author,
    created_utc: time,
    ...(parent_id
      ? { body: text, link_id: 't3_11', parent_id: `${parent_id === '11' ? 't3' : 't1'}_${parent_id}` }
      : { title: text, selftext: '' }),
  }));
  workspace.write('dump.jsonl', dump.map((thing) => JSON.stringify(thing)).join('\n'));
  const model = await load({ system: 'tc+u+t' });
  const { predictions } = await model.classify(thread).finally(model.release);
  expect(sortedIds(predictions)).toEqual(['12', '13', '14']);

  const saved = ['same-with-notes.xlsx', 'same-zstd.parquet'].map((name) =>
    join(CHECKOUT, 'test/reference/tables', name),
  );
  for (const path of ['dump.jsonl', ...saved]) {
    const { stdout } = await workspace.threadwise('predict', 'forum', path, '--system', 'tc+u+t', '--json');
    const lines = stdout.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line) as unknown)).toEqual(
      predictions.map(({ id, label, probabilities: { support } }) => ({
        id,
        label,
        probabilities: expect.objectContaining({ support: expect.closeTo(support!, 6) as number }) as object,
      })),
    );
  }
});

test('predict says which device it chose for an encoder, and why', async () => {
  const { stderr } = await workspace.threadwise('predict', 'forum', 'data/new.csv', '--system', 'tc+u+t');
  expect(stderr).toMatch(/^predict: using (cpu|cuda), since /m);
});

test('the library gives the repairs', async () => {
  const model = await load({ system: 'ngram' });
  workspace.write('orphan.csv', 'id,parent_id,text\n2,1,No');
  const repairs = [{ kind: 'orphan', count: 1 }];
  expect(await model.classify([{ id: 2, parent_id: 1, text: 'No' }])).toMatchObject({ repairs });
  expect(await model.classifyFile(workspace.path('orphan.csv'))).toMatchObject({ repairs });
  await model.release();
});

test('a model of chains labels a reply whose parent is absent', async () => {
  const model = await load({ system: 'tc+u+t' });
  const reply = { id: 2, parent_id: 1, author: 'ann', time: '2024-03-04T09:00Z', text: 'No' };
  expect(await model.classify([reply])).toMatchObject({ predictions: [{ id: '2' }], skipped: [] });
  await model.release();
});

test('--json with a file of another format is refused', async () => {
  const { code, stderr } = await workspace.threadwise('predict', 'forum', '--json', '--out', 'x.csv');
  expect([code, existsSync(workspace.path('x.csv'))]).toEqual([2, false]);
  expect(stderr).toContain('Leave out --json, or end the name in .jsonl.');
});

test("--unlabelled labels the rest of the pipeline's table, rows added since the run included", async () => {
  const root = DEBATES[0]![0]!.id;
  const added = `extra,${root},ann,2030-01-01T00:00:00Z,"=1+1, says @bob",\n`;
  workspace.write('data/debates.csv', workspace.read('data/debates.csv') + added);
  const { code } = await workspace.threadwise(
    'predict',
    'forum',
    '--unlabelled',
    '--text',
    '--out',
    'out/rest.csv',
  );
  expect(code).toBe(0);
  expect(workspace.read('out/rest.csv')).toMatch(
    /^\uFEFFid,label,p_\w+,p_support,text\nextra,\w+,0\.\d+,0\.\d+,"'=1\+1, says @USER"\n$/,
  );
  const skipped = workspace.read('out/rest.skipped.csv').trim().split('\n');
  expect(skipped).toHaveLength(1 + DEBATES.flat().length);
  expect(skipped).toContain(`${DEBATES[0]![1]!.id},It has a label already.`);
  expect((await workspace.threadwise('predict', 'forum', '--unlabelled')).stderr).toMatch(
    /It has a label already\.$/m,
  );
});

test.each([
  ['data/new.csv', 'the data to label'],
  ['data/debates.csv', "the model's training data"],
])('predict does not write over %s', async (out, name) => {
  const before = workspace.read(out);
  const { code, stderr } = await workspace.threadwise('predict', 'forum', 'data/new.csv', '--out', out);
  expect([code, workspace.read(out)]).toEqual([2, before]);
  expect(stderr).toContain(`${out} is ${name}`);
});

test('int8 gives other probabilities, near the exact ones', async () => {
  const support = async (int8: boolean) => {
    const model = await load({ system: 'tc+u+t', int8 });
    const { predictions } = await model.classify(messagesOf(NEW)).finally(model.release);
    return predictions.map(({ probabilities }) => probabilities.support!);
  };
  const [exact, rounded] = [await support(false), await support(true)];
  expect(rounded).not.toEqual(exact);
  exact.forEach((p, i) => expect(rounded[i]).toBeCloseTo(p, 1));
});

test('a model of replies leaves out a lone claim, and names what a thread lacks', async () => {
  const model = await load({ system: 'tc+u+t' });
  expect(await model.classify([{ id: 1, text: 'a' }])).toEqual({
    predictions: [],
    skipped: [{ id: '1', reason: expect.stringContaining('initial claim') as string }],
    repairs: [],
  });
  const anonymous = messagesOf(NEW).map((message) => ({ ...message, author: null }));
  await expect(model.classify(anonymous)).rejects.toThrow(
    'The thread has no authors, which the system tc+u+t reads.',
  );
  await model.release();
});

test.each([
  [{ system: 'tc+ut' }, 'Did you mean "tc+u+t"?'],
  [{ system: 'majority' }, 'cannot label new messages. Use one of: ngram, tc+u+t.'],
  [{ system: 'tc+u+t', seed: 1 }, 'Use one of: 100, 200.'],
  [{ system: 'ngram', seed: 1 }, 'ngram has one run, and no seed.'],
  [{ seed: 100, ensemble: true }, 'Give one of the two.'],
  [{ system: 'tc+u+t', int8: true, device: 'cuda' as const }, 'int8 runs on the CPU only.'],
  [{ subset: 'a' }, 'forum has no subset "a".'],
])('%j is refused', async (options, message) => {
  await expect(load(options)).rejects.toThrow(message);
});

test('a pipeline that has not run, another tokenizer and lost weights are each named', async () => {
  const copy = newFolder();
  cpSync(workspace.root, copy, { recursive: true });
  const options = { workspace: copy, system: 'tc+u+t' };
  cpSync(join(copy, 'pipelines/forum.yaml'), join(copy, 'pipelines/new.yaml'));
  await expect(loadModel('new', options)).rejects.toThrow('Run `threadwise run new` first.');

  cpSync(join(copy, 'encoder/config.json'), join(copy, 'encoder/tokenizer.json'));
  await expect(load(options)).rejects.toThrow('are not those that tc+u+t was trained with');

  cpSync(workspace.path('encoder'), join(copy, 'encoder'), { recursive: true });
  const manifest = JSON.parse(workspace.read('artifacts/forum/manifest.json')) as {
    tasks: { outputs: { name: string; path: string }[] }[];
  };
  for (const { name, path } of manifest.tasks.flatMap(({ outputs }) => outputs)) {
    if (name === 'model.safetensors') rmSync(join(copy, 'artifacts/forum', path));
  }
  await expect(load(options)).rejects.toThrow('`threadwise pull forum --weights`');
});

test.each([
  ['ngram', []],
  ['tc+u+t', ['config.json', 'model.onnx', 'tokenizer.json', 'tokenizer_config.json']],
])('the exported %s predicts the same, from its folder alone', async (system, own) => {
  const folder = newFolder();
  await exportModel('forum', folder, { workspace: workspace.root, system });
  expect(readdirSync(folder).sort()).toEqual(
    ['README.md', 'model.json', 'model.safetensors', 'threadwise.json', 'trained-on.json', ...own].sort(),
  );
  for (const file of readdirSync(folder))
    expect(readFileSync(join(folder, file)).includes(workspace.root)).toBe(false);
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toContain('synthetic data');

  const [stored, exported] = [await load({ system }), await loadModel(folder, { device: 'cpu', threads: 1 })];
  const streamed: Prediction[] = [];
  for await (const row of (await exported.classifyFile(workspace.path('data/new.csv'))).predictions)
    streamed.push(row);
  expect(streamed).toEqual((await stored.classify(messagesOf(NEW))).predictions);
  await Promise.all([stored.release(), exported.release()]);

  await expect(exportModel('forum', folder, { workspace: workspace.root })).rejects.toThrow(
    'not an empty folder',
  );
  await expect(loadModel(folder, { seed: 100 })).rejects.toThrow('there is no seed to choose');
  rmSync(join(folder, 'model.safetensors'));
  await expect(loadModel(folder)).rejects.toThrow('lacks model.safetensors');
});

test("the ONNX file gives predict's probabilities from render's tokens, padded", async () => {
  const exported = await workspace.threadwise('export', 'forum', 'models/forum', '--system', 'tc+u+t');
  expect(exported.code).toBe(0);
  const { columns } = await readJson(workspace.path('models/forum/threadwise.json'), MODEL_FOLDER);
  const flags = ['--encoder', './encoder', '--max-tokens', '64', '--json'];
  const rendered = (await workspace.threadwise('render', 'data/new.csv', ...flags)).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { id: string; tokens: number[] });

  const ort = await import('onnxruntime-node');
  const padded = (value: (token: number) => number) => {
    const rows = rendered.map(({ tokens }) => [
      ...tokens.map(value),
      ...Array<number>(64 - tokens.length).fill(0),
    ]);
    return new ort.Tensor('int64', BigInt64Array.from(rows.flat(), BigInt), [rows.length, 64]);
  };
  const session = await ort.InferenceSession.create(workspace.path('models/forum/model.onnx'));
  const outputs = await session.run({ input_ids: padded((token) => token), attention_mask: padded(() => 1) });
  await session.release();

  const model = await load({ system: 'tc+u+t' });
  const { predictions } = await model.classify(messagesOf(NEW));
  await model.release();
  expect(sortedIds(rendered)).toEqual(REPLIES.toSorted());
  rendered.forEach(({ id }, row) => {
    const { probabilities } = predictions.find((prediction) => prediction.id === id)!;
    columns.forEach((name, i) =>
      expect(outputs.probabilities!.data[2 * row + i]).toBeCloseTo(probabilities[name]!, 5),
    );
  });
});
