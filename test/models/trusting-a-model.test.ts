import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HELD_OUT, MODEL_FOLDER, PREDICTIONS, SPLITS } from '@threadwise/contracts';
import { argmax, mean } from '@threadwise/lists';
import { readSafetensors, writeSafetensors } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { readJson, readParquet } from '@threadwise/tables';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Exported, exportModel, loadModel, type Prediction } from '@threadwise/cli';
import { unpack } from '../releases/pinned.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { blobOf, outputsOf } from '../support/sharing.ts';
import { createWorkspace, filesUnder, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const SYSTEMS = ['ngram', 'pair', 'twice', 'lr', 'ft', 'mtl'];
const RUNS: Record<string, string> = { ngram: 'ngram', lr: 'lr/run' };
const WORDS = 'towns should fund the night buses parks rents jobs schools'.split(' ');
const QUICK = { maxEpochs: 2, batchSize: 16, learningRate: 3e-3, pooling: 'mean' };
let workspace: Workspace;

/** One reply in ten is rude, and a word gives only some of them away. */
function forum(name: string, threads: number) {
  const random = createRandom(1, name);
  const words = () =>
    Array.from({ length: 7 }, () => WORDS[Math.floor(random.uniform() * WORDS.length)]!).join(' ');
  return Array.from({ length: threads }, (_, t) => [
    { id: `${name}${t}`, parent_id: '', text: words(), label: '' },
    ...[0, 1].map((r) => {
      const isRude = r === 0 && t % 5 === 0;
      const sign = random.uniform() < (isRude ? 0.7 : 0.15) ? 'wrong ' : '';
      return {
        id: `${name}${t}-${r}`,
        parent_id: `${name}${t}`,
        text: sign + words(),
        label: isRude ? 'rude' : 'fine',
      };
    }),
  ]).flat();
}

const linesOf = <Line>(stdout: string) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Line);
const folderOf = (system: string) => workspace.path('models', system);

function copyOf(folder: string): string {
  const copy = newFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

async function classify(folder: string, messages: ReturnType<typeof forum>): Promise<Prediction[]> {
  const model = await loadModel(folder, { device: 'cpu', threads: 1 });
  return (await model.classify(messages).finally(model.release)).predictions;
}

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
  const rows = forum('old', 500).map(
    ({ id, parent_id, text, label }) => `${id},${parent_id},${text},${label}\n`,
  );
  workspace.write('data/forum.csv', `id,answers,text,label\n${rows.join('')}`);
  workspace.writePipeline('forum', {
    data: {
      path: 'data/forum.csv',
      columns: { parent_id: 'answers' },
      html: true,
      maskNames: true,
      split: { method: 'stratified' },
    },
    maxTokens: 48,
    ngram: true,
    train: QUICK,
    crossValidation: { folds: 3 },
    systems: [
      {
        name: 'twice',
        input: 'single',
        train: { ...QUICK, output: 'double-softmax', sampling: 'undersampled' },
      },
      { name: 'lr', model: 'logistic', grid: { c: [0.01], penalty: ['l2'] } },
      { name: 'ft', model: 'fasttext', grid: { dimension: [16], wordNgrams: [1] } },
      { name: 'mtl', model: 'mtl' },
    ],
  });
  await workspace.run('forum', '--until', 'evaluate');
  for (const system of SYSTEMS)
    await exportModel('forum', folderOf(system), { workspace: workspace.root, system });
});

describe.each(SYSTEMS)('%s', (system) => {
  test("gives a rare class its share of new data, and labels that follow from the folder's biases", async () => {
    const predictions = await classify(folderOf(system), forum('new', 400));
    expect(Math.abs(mean(predictions.map(({ probabilities }) => probabilities.rude!)) - 0.1)).toBeLessThan(
      0.03,
    );
    const { columns, calibration } = await readJson(join(folderOf(system), 'threadwise.json'), MODEL_FOLDER);
    for (const { label, probabilities } of predictions)
      expect(
        columns[argmax(columns.map((name, i) => probabilities[name]! / Math.exp(calibration.biases[i]!)))],
      ).toBe(label);
  });

  test.each([
    { file: 'predictions.parquet', table: PREDICTIONS, split: 'test' },
    { file: 'held-out.parquet', table: HELD_OUT, split: 'validation' },
  ])('stores in $file, by id and by class, what predict gives', async ({ file, table, split }) => {
    const path = workspace.path('artifacts/forum/train', RUNS[system] ?? `${system}/seed-100`, file);
    const rows = (await readParquet<object>(path, table)) as Record<string, string | number>[];
    const messages = forum('old', 500);
    const truth = new Map(messages.map(({ id, label }) => [id, label]));
    const isHeldOut = split === 'validation';
    if (isHeldOut)
      expect(rows.map(({ truth }) => truth)).toEqual(rows.map(({ id }) => truth.get(id as string)));
    expect(new Set(rows.map(({ id }) => id)).size).toBe(rows.length);
    expect(rows.length).toBeGreaterThan(50);
    expect(Math.abs(mean(rows.map((row) => row.p_rude as number)) - 0.1)).toBeLessThan(0.03);
    // Each out-of-fold prediction is that of another fit.
    if (isHeldOut && ['lr', 'ft', 'mtl'].includes(system)) return;

    const predicted = new Map((await classify(folderOf(system), messages)).map((one) => [one.id, one]));
    for (const row of rows) {
      const { label, probabilities } = predicted.get(row.id as string)!;
      const [fine, rude] = [probabilities.fine!, probabilities.rude!].map(
        (p) => expect.closeTo(p, 4) as number,
      );
      expect(row).toMatchObject({ label, p_fine: fine, p_rude: rude, probabilities: [fine, rude] });
    }
  });
});

test("artifacts hold no probability that is a model's own", () => {
  const tables = filesUnder(workspace.path('artifacts/forum/train')).filter((file) =>
    file.endsWith('.parquet'),
  );
  expect(tables.map((file) => readFileSync(file).includes('p_rude'))).toEqual(
    Array(2 * SYSTEMS.length).fill(true),
  );
});

test('a renamed validation item trains nothing, and is stored under its new id', async () => {
  const other = await createWorkspace();
  const write = (id: string) => {
    const rows = forum('old', 20).map(
      (row, i) =>
        `${i === 1 ? id : row.id},${row.parent_id},${row.text},${row.label},${i < 15 ? 'validation' : i < 30 ? 'test' : 'train'}\n`,
    );
    other.write('data/forum.csv', `id,parent_id,text,label,split\n${rows.join('')}`);
  };
  other.writePipeline('forum', { data: { path: 'data/forum.csv' }, inputs: [], ngram: true });
  write('before');
  await other.run('forum', '--until', 'train');
  write('after');
  expect(await other.run('forum', '--until', 'train')).toEqual([
    'ingest',
    'characters/ngram',
    'calibrate/ngram',
  ]);
  expect(
    await readParquet(other.path('artifacts/forum/train/ngram/held-out.parquet'), HELD_OUT),
  ).toContainEqual(expect.objectContaining({ id: 'after', truth: 'rude' }));
});

test('a label that is not the likeliest is explained by predict and by the card', async () => {
  const { stdout, stderr } = await workspace.threadwise(
    'predict',
    'models/ngram',
    'data/forum.csv',
    '--json',
  );
  expect(linesOf<Prediction>(stdout).some(({ label, probabilities }) => probabilities[label]! < 0.5)).toBe(
    true,
  );
  for (const text of [stderr, workspace.read('models/ngram/README.md')])
    expect(text).toContain('The label is chosen for macro-F1, so it may not be the likeliest.');
});

describe('a model folder', () => {
  test.each([
    ['ngram', 'threadwise.json'],
    ['ngram', 'model.json'],
    ['ngram', 'model.safetensors'],
    ['pair', 'tokenizer.json'],
    ['mtl', 'encoder/config.json'],
    ['mtl', 'encoder/tokenizer.json'],
    ['mtl', 'encoder/model.safetensors'],
  ])('of %s is refused if %s is changed, cut or swapped', async (system, file) => {
    const folder = copyOf(folderOf(system));
    const bytes = readFileSync(join(folder, file));
    const at = file.endsWith('.json')
      ? bytes.toString('latin1').search(/(?<=: ?\d)\d|(?<=\.)\d|fine/)
      : bytes.length - 4;
    const changed = Buffer.from(bytes).fill(bytes[at]! ^ 1, at, at + 1);
    const other = readFileSync(
      join(folderOf('twice'), file.endsWith('.json') ? 'model.json' : 'model.safetensors'),
    );
    for (const damaged of [changed, bytes.subarray(0, -9), '', other]) {
      writeFileSync(join(folder, file), damaged);
      await expect(loadModel(folder)).rejects.toMatchObject({
        name: 'UserError',
        message: expect.stringContaining(join(folder, file)) as string,
      });
    }
  });

  test('whose temperature was edited makes predict exit with 2', async () => {
    const folder = copyOf(folderOf('ngram'));
    const text = workspace
      .read('models/ngram/threadwise.json')
      .replace(/"temperature": [\d.]+/, '"temperature": 9');
    writeFileSync(join(folder, 'threadwise.json'), text);
    const { code, stdout, stderr } = await workspace.threadwise('predict', folder, 'data/forum.csv');
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toContain('threadwise.json does not match its digest');
  });

  test('is whole with another card, and with the line ends of Windows', async () => {
    const folder = copyOf(folderOf('pair'));
    writeFileSync(join(folder, 'README.md'), 'Ours.');
    for (const file of ['threadwise.json', 'model.json', 'tokenizer.json'].map((name) => join(folder, name)))
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll('\n', '\r\n'));
    expect(await classify(folder, forum('new', 2))).toEqual(
      await classify(folderOf('pair'), forum('new', 2)),
    );
  });

  test('without digests is refused if a weight or a probability is not finite', async () => {
    const root = newFolder();
    for (const { folder: name } of unpack('15650d9', root)) {
      const folder = join(root, name);
      const [description, weights] = [join(folder, 'threadwise.json'), join(folder, 'model.safetensors')];
      const text = readFileSync(description, 'utf8');
      writeFileSync(description, text.replace(/"biases": \[[^\]]*\]/, '"biases": []'));
      const messages = forum('new', 1).map((message, i) => ({ ...message, author: 'ann', time: 1e9 + i }));
      await expect(classify(folder, messages), name).rejects.toThrow('a probability that is not a number');

      writeFileSync(description, text);
      const tensors = await readSafetensors(weights);
      [...tensors.values()].findLast(({ data }) => data instanceof Float32Array)!.data[0] = Infinity;
      await writeSafetensors(weights, tensors);
      await expect(classify(folder, messages), name).rejects.toThrow(/model.safetensors .* not finite/);
    }
  });
});

test('damaged weights in the store are neither used nor exported', async () => {
  const blob = blobOf(workspace, outputsOf(workspace, 'forum').get('train/pair/seed-100:model.safetensors')!);
  const root = copyOf(workspace.root);
  const copy = blob.replace(workspace.root, root);
  const bytes = readFileSync(copy);
  rmSync(copy);
  writeFileSync(copy, bytes.fill(0, bytes.length - 4));
  const options = { workspace: root, system: 'pair' };
  await expect(loadModel('forum', options)).rejects.toThrow('or they are damaged');
  await expect(exportModel('forum', newFolder(), options)).rejects.toThrow('or they are damaged');
});

test('predict that labels nothing fails, names the setting and leaves --out as it was', async () => {
  workspace.writePipeline('flat', { data: { path: 'data/flat.csv' } });
  workspace.write('data/flat.csv', 'id,goes_under,text\n1,,Fund the buses\n2,1,Wrong\n');
  workspace.write('out.csv', 'earlier');
  const { code, stderr } = await workspace.threadwise('predict', 'models/pair', 'flat', '--out', 'out.csv');
  expect([code, workspace.read('out.csv'), existsSync(workspace.path('out.skipped.csv'))]).toEqual([
    2,
    'earlier',
    false,
  ]);
  expect(stderr).toMatch(/Skipped \(2\): It is an initial claim.*\n.*data\.columns\.parent_id/);

  const done = await workspace.threadwise('predict', 'forum', '--system', 'ngram', '--unlabelled');
  expect([done.code, done.stdout]).toEqual([2, '']);
  expect(done.stderr).toContain('Skipped (1000): It has a label already.');
});

test('render with a model folder gives what predict reads', async () => {
  const long = 'towns should fund the buses '.repeat(20);
  workspace.write(
    'data/new.csv',
    'id,answers,author,text,label\n1,,quillfeather,<p>Fund <b>buses</b></p>,\n' +
      `2,1,bo,<p>quillfeather is wrong &amp; late</p>,fine\n3,2,cy,${long},\n`,
  );
  const folder = ['--encoder', 'models/pair', '--json'];
  const rendered = linesOf<{ id: string; text: string; tokens: number[] }>(
    (await workspace.threadwise('render', 'data/new.csv', ...folder)).stdout,
  );
  const predicted = linesOf<Prediction>(
    (await workspace.threadwise('predict', 'models/pair', 'data/new.csv', '--json', '--text')).stdout,
  );
  expect(rendered.map(({ id }) => id)).toEqual(['2', '3']);
  expect(predicted[0]!.text).toBe('@USER is wrong & late');
  expect(rendered[0]!.text).toBe(`[CLS]Fund buses[SEP]${predicted[0]!.text!}[SEP]`);
  expect(rendered[1]!.tokens).toHaveLength(48);

  const tested = async (...flags: string[]) =>
    (await workspace.threadwise('render', 'forum', '--split', 'test', ...flags)).stdout.split('\n').sort();
  const own = await tested('--input', 'pair', '--json');
  expect(own.length).toBeGreaterThan(50);
  expect(await tested(...folder)).toEqual(own);
});

describe('export and the card', () => {
  /** Forty threads a split. `reply` gives the text and the label of each thread's two replies. */
  async function exported(
    name: string,
    reply: (thread: number, place: number) => string,
    cutsThreads = false,
  ) {
    const rows = Array.from({ length: 120 }, (_, t) => [
      `${t},,claim w${t},,\n`,
      ...[0, 1].map(
        (place) =>
          `${t}-${place},${t},${reply(t, place)},${cutsThreads && place === 0 ? 'train' : SPLITS[t % 3]!}\n`,
      ),
    ]);
    workspace.write(`data/${name}.csv`, `id,parent_id,text,label,split\n${rows.flat().join('')}`);
    workspace.writePipeline(name, { data: { path: `data/${name}.csv` }, inputs: [], ngram: true });
    await workspace.run(name, '--until', 'evaluate');
    const { stdout, stderr } = await workspace.threadwise('export', name, folderOf(name), '--json');
    return { ...(JSON.parse(stdout) as Exported), stderr, card: workspace.read(`models/${name}/README.md`) };
  }

  test('say that a model which fails on test has learnt nothing', async () => {
    const { learntNothing, stderr, card } = await exported('swapped', (t, place) => {
      const isRude = (place === 0) !== (SPLITS[t % 3] === 'test');
      return `${place === 0 ? 'wrong' : 'agreed'} w${t},${isRude ? 'rude' : 'fine'}`;
    });
    expect(learntNothing).toBe(true);
    for (const text of [stderr, card])
      expect(text).toMatch(/learnt nothing: its test macro.*F1 is 0\.0, .* can score 33\.3/);
    expect(card).toContain('| Test macro-F1 | 0.0 |');
  });

  test('give the score on unseen items, and beside it that on all', async () => {
    const { learntNothing, stderr, card } = await exported('copied', (t, place) => {
      // The copies share one text and not its label, so half of them are got wrong.
      const isRude = t % 2 === 0;
      const text = place === 0 ? `${isRude ? 'wrong' : 'agreed'} w${t}` : WORDS.join(' ');
      return `${text},${isRude ? 'rude' : 'fine'}`;
    });
    expect([learntNothing, stderr + card]).toEqual([false, expect.not.stringContaining('learnt nothing')]);
    expect(card).toContain('100.0 on the 40 items that training has not seen; 73.3 on all 80');
  });

  test('vouch for no score where training has seen every test item', async () => {
    const { stderr, card } = await exported('cut', (t) => `w${t},${t % 2 === 0 ? 'rude' : 'fine'}`, true);
    for (const text of [stderr, card]) expect(text).toContain('Training has seen too many of the test items');
  });
});
