import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Diff, Suspect } from '@threadwise/cli';
import { createRandom } from '@threadwise/random';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { beforeAll, expect, test } from 'vitest';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, filesUnder, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
let workspace: Workspace;

const SPLIT_OF = ['train', 'train', 'validation', 'test'];
/** Two of training, one of validation and one of test. */
const WRONG = [8, 21, 42, 63];
/** More digits than a spreadsheet keeps. */
const idOf = (n: number) => `1234567890123456${String(n).padStart(3, '0')}`;
const truthOf = (n: number) => (Math.floor(n / 4) % 2 ? 'yes' : 'no');

/** Each thread has one reply, whose letters give its true label away. */
function forum(wrong: number[]): string {
  const rows = Array.from({ length: 160 }, (_, n) => {
    const words = createRandom('words', n).shuffle(
      Array.from('bcdefghijklm', (letter) => `${letter}o${letter}`),
    );
    const text = `${truthOf(n) === 'yes' ? 'aaa aa' : 'zzz zz'} ${words.join(' ')}`;
    const label = wrong.includes(n) ? truthOf(n + 4) : truthOf(n);
    return `t${n},,Topic ${n},,\n${idOf(n)},t${n},${text},${label},${SPLIT_OF[n % 4]!}\n`;
  });
  return `id,parent_id,text,label,split\n${rows.join('')}`;
}

function writePipeline(name: string, data: object = {}, rest: object = {}): void {
  const settings = { data: { path: `data/${name}.csv`, scoreOn: 'all', ...data }, inputs: [], ...rest };
  workspace.write(`pipelines/${name}.yaml`, JSON.stringify(settings));
}

async function suspects(...args: string[]): Promise<Suspect[]> {
  const { code, stdout, stderr } = await workspace.threadwise('audit', ...args, '--json');
  expect(code, stderr).toBe(0);
  return (stdout.match(/.+/g) ?? []).map((line) => JSON.parse(line) as Suspect);
}

const diffOf = async (...args: string[]) =>
  JSON.parse((await workspace.threadwise('diff', ...args, '--json')).stdout) as Diff;

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
  workspace.write('data/forum.csv', forum(WRONG));
  writePipeline('forum');
  await workspace.run('forum');
});

test('audit finds the wrong labels of every split, with their rows, and the report shows the one of test', async () => {
  const found = await suspects('forum');

  expect(found.toSorted((a, b) => a.row! - b.row!)).toMatchObject(
    WRONG.map((n) => ({
      id: idOf(n),
      file: 'data/forum.csv',
      row: 2 * n + 3,
      split: SPLIT_OF[n % 4],
      context: [`Topic ${n}`],
      label: truthOf(n + 4),
      suggested: truthOf(n),
    })),
  );
  const probabilities = found.map(({ labelProbability }) => labelProbability);
  expect(probabilities).toEqual(probabilities.toSorted((a, b) => a - b));
  for (const { confidence, labelProbability } of found) expect(confidence + labelProbability).toBeCloseTo(1);
  expect((await suspects('forum', '--errors')).map(({ id }) => id).sort()).toEqual([idOf(42), idOf(63)]);
  expect(workspace.read('artifacts/forum/report/index.html')).toMatch(
    new RegExp(`id="errors".*${idOf(63)}.*Topic 63`, 's'),
  );
  expect((await workspace.threadwise('diff', 'forum')).stderr).toContain('no earlier run');
});

test('a table that a spreadsheet has saved corrects the labels, and diff says what that did', async () => {
  await workspace.threadwise('audit', 'forum', '--out', 'data/checked/1.csv');
  expect((await workspace.threadwise('audit', 'forum', '--out', 'data/checked/1.csv')).stderr).toContain(
    'exists',
  );
  const rows = parse<Record<string, string>>(workspace.read('data/checked/1.csv'), {
    bom: true,
    columns: true,
  });
  // One label is looked at, and kept.
  const corrected = rows.map((row) => ({
    ...row,
    id: '1,23457E+18',
    corrected: row[row.id === idOf(8) ? 'label' : 'suggested']!.toUpperCase(),
  }));
  workspace.write(
    'data/checked/1.csv',
    stringify(corrected, { header: true, delimiter: ';', record_delimiter: 'windows' }),
  );
  writePipeline('forum', { corrections: 'data/checked/*.csv' });

  const { stdout } = await workspace.threadwise('run', 'forum');
  expect(stdout.trim().split('\n').at(-1)).toMatch(
    /^Run 2 against run 1 \(3 items relabelled, data.corrections changed\): ngram 97.5 → 100.0 macro-F1 .* flattered by 1 test label/,
  );
  const found = await diffOf('forum');
  expect(found).toMatchObject({
    data: { relabelled: { train: 1, validation: 1, test: 1 }, added: { train: 0 }, moved: { test: 0 } },
    settings: [{ key: 'data.corrections', before: null, after: 'data/checked/*.csv' }],
    best: { items: 40, after: 100, interval: { low: 0 } },
    advised: 1,
  });
  expect(workspace.read('artifacts/forum/report/index.html')).toContain(
    '1 test label was changed to what the model predicted',
  );
  expect(await suspects('forum')).toEqual([]);
  expect(await workspace.run('forum')).toEqual([]);
  expect(await diffOf('forum')).toEqual(found);
  expect(
    filesUnder(workspace.path('artifacts/forum/history'))
      .map((file) => readFileSync(file, 'utf8'))
      .join(),
  ).not.toMatch(/Topic|aaa/);

  workspace.write('data/checked/2.csv', `id,corrected\n${idOf(8)},yse\n`);
  expect((await workspace.threadwise('run', 'forum')).stderr).toMatch(/2\.csv, row 2: "yse" is no label/);
});

test('advice that is followed in the data itself is noticed, and remembered through later edits', async () => {
  writePipeline('edited');
  workspace.write('data/edited.csv', forum(WRONG));
  await workspace.run('edited', '--until', 'evaluate');
  workspace.write('data/edited.csv', forum([8, 21, 42]));
  await workspace.run('edited', '--until', 'evaluate');
  // A test reply is turned round, an initial claim is reworded, and a thread goes.
  const edited = forum([8, 21, 42]).replace(',t3,zzz zz', ',t3,aaa aa').replace('Topic 4,', 'Topic four,');
  workspace.write('data/edited.csv', edited.replace(/^t7,.*\n.*\n/m, ''));
  await workspace.run('edited');

  expect(await diffOf('edited')).toMatchObject({
    data: { edited: { train: 1, test: 1 }, removed: { test: 1 }, relabelled: { test: 0 } },
    best: { items: 39, before: 100 },
    changed: [{ id: idOf(3), label: 'no', before: 'no', after: 'yes' }],
    advised: 1,
  });
  expect((await diffOf('edited', '--against', '1')).data.relabelled.test).toBe(1);
  expect((await workspace.threadwise('diff', 'edited')).stdout).toContain(
    '0 are now right, and 1 were before',
  );
  expect(workspace.read('artifacts/edited/report/index.html')).toContain('flatters its test score');
  await workspace.threadwise('export', 'edited', 'edited-model');
  expect(workspace.read('edited-model/README.md')).toContain('1 test label was changed');
});

test('a slip in a test label that is put right again is no advice, and a damaged history stops nothing', async () => {
  writePipeline('slip');
  for (const wrong of [[], [63], []]) {
    workspace.write('data/slip.csv', forum(wrong));
    await workspace.run('slip', '--until', 'evaluate');
  }
  expect(await diffOf('slip')).toMatchObject({ data: { relabelled: { test: 1 } }, advised: 0 });

  writeFileSync(filesUnder(workspace.path('artifacts/slip/history')).at(-1)!, '{');
  expect((await workspace.threadwise('plan', 'slip')).code).toBe(0);
});

test('after pull --weights, a teammate predicts with no run', async () => {
  const teammate = await createWorkspace();
  for (const one of [workspace, teammate]) {
    one.write('data/shared.csv', forum(WRONG));
    one.write('pipelines/shared.yaml', 'data: { path: data/shared.csv, scoreOn: all }\ninputs: []\n');
  }
  await workspace.run('shared', '--until', 'evaluate');
  await workspace.threadwise('push', 'shared', teammate.path('results.tar'));
  await teammate.threadwise('pull', 'shared', 'results.tar', '--weights');

  const [theirs, ours] = [
    await teammate.threadwise('predict', 'shared'),
    await workspace.threadwise('predict', 'shared'),
  ];
  expect([theirs.code, theirs.stdout]).toEqual([0, ours.stdout]);

  rmSync(teammate.path('.threadwise'), { recursive: true });
  teammate.write('data/shared.csv', forum([]));
  const { stderr } = await teammate.threadwise('pull', 'shared', 'results.tar', '--weights');
  expect(stderr).toContain("The last run's results could not be restored");
});
