import type { Scored, Suggestion } from '@threadwise/cli';
import { DATA_SUMMARY, type Item } from '@threadwise/contracts';
import { readData } from '@threadwise/ingest';
import { createRandom } from '@threadwise/random';
import { locateData } from '@threadwise/readers';
import { readJson } from '@threadwise/tables';
import { beforeAll, expect, test } from 'vitest';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
let workspace: Workspace;

const wordsFor = (name: string, n: number) =>
  createRandom(name, n)
    .shuffle(Array.from('bcdefghijklm', (letter) => `${letter}o${letter}`))
    .join(' ');
/** A thread's first message, and a reply whose letters give its label away. */
const thread = (name: string, n: number, label: string, letters = n % 2 ? 'aaa aa' : 'zzz zz') =>
  `${name}${n},,Topic ${name} ${n},\n${name}${n}r,${name}${n},${letters} ${wordsFor(name, n)},${label}\n`;
const table = (...threads: string[][]) => `id,parent_id,text,label\n${threads.flat().join('')}`;
const many = (count: number, make: (n: number) => string) => Array.from({ length: count }, (_, n) => make(n));
const PASTED = 'aaa zzz pasted by many strangers everywhere today';
const OLD = many(120, (n) => thread('old', n, n % 2 ? 'yes' : n % 4 ? 'no' : 'nope'));
const scoreOn = async (model: string, data: string) => {
  const { stdout, stderr } = await workspace.threadwise('score', model, data, '--json');
  return { stderr, ...(JSON.parse(stdout) as Scored) };
};

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder, threads: 1 });
  const open = many(30, (n) =>
    n < 5 ? `open${n},,Topic open ${n},\nopen${n}r,open${n},${PASTED},\n` : thread('open', n, ''),
  );
  workspace.write('data/forum.csv', table(OLD, open));
  const data = { path: 'data/forum.csv', scoreOn: 'all', mergeLabels: [{ from: ['nope'], to: 'no' }] };
  workspace.writePipeline('forum', {
    data,
    inputs: [],
    ngram: true,
    encoder: undefined,
    train: undefined,
    seeds: undefined,
    device: undefined,
  });
  await workspace.run('forum', '--until', 'evaluate');
  await workspace.threadwise('export', 'forum', 'model');
});

test('a pipeline and its export score a batch alike, by their own spelling of its labels, without what they learnt from', async () => {
  const { splits } = await readJson(workspace.path('artifacts/forum/ingest/summary.json'), DATA_SUMMARY);
  // Of twenty new replies, two are labelled against their letters.
  const fresh = many(20, (n) => thread('newer', n, (n % 2 === 1) !== n < 2 ? 'YES' : 'Nope'));
  workspace.write(
    'data/batch.csv',
    table(
      fresh,
      OLD.map((rows) => rows.replace(/(?<=^|,)old(?=\d)/gm, 'again').replace(/,(\w+)\n$/, '!,$1\n')),
    ),
  );
  const scored = await scoreOn('forum', 'data/batch.csv');
  const items = 20 + splits.test.items;
  expect(scored).toMatchObject({
    items,
    trainedOn: 120 - splits.test.items,
    unknownLabels: [],
    testScore: 100,
  });
  expect(scored.exactMatch).toBeCloseTo((100 * (items - 2)) / items);
  expect(scored.interval!.low).toBeLessThan(scored.macroF1);
  expect(await scoreOn('model', 'data/batch.csv')).toEqual(scored);
  expect((await workspace.threadwise('score', 'model', 'data/batch.csv')).stdout).toMatch(
    /95% interval[^]*\nyes +\d+/,
  );
});

test('a label that the model lacks is named, and a batch without labels is refused', async () => {
  workspace.write('data/odd.csv', table(many(4, (n) => thread('strange', n, n ? 'yes' : 'maybe'))));
  expect(await scoreOn('model', 'data/odd.csv')).toMatchObject({
    unknownLabels: ['maybe'],
    interval: null,
    stderr: expect.stringContaining('never gives "maybe"') as string,
  });
  workspace.write('data/bare.csv', 'id,text\n1,aaa\n');
  expect((await workspace.threadwise('score', 'model', 'data/bare.csv')).code).toBe(2);
});

test('suggest gives unlabelled replies with their context, each text once, and only those that would be trained on', async () => {
  const { stdout } = await workspace.threadwise('suggest', 'forum', '--json');
  const found = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Suggestion);
  expect(found.slice(0, 2).map(({ text }) => text)).toContain(PASTED);
  expect(found.filter(({ text }) => text === PASTED)).toHaveLength(1);
  for (const { id, context } of found) expect(context).toEqual([`Topic open ${/\d+/.exec(id)![0]}`]);
  expect((await workspace.threadwise('suggest', 'forum')).stdout).toMatch(
    /^\uFEFF?id,context,text,label,predicted,margin\nopen/,
  );

  workspace.write('data/later.csv', workspace.read('data/forum.csv').replace(/^(open\d+r,.*,)$/gm, '$1yes'));
  const { splits } = await readData(await locateData({ path: workspace.path('data/later.csv') }));
  const open = (items: Item[]) => items.map(({ id }) => id).filter((id) => id.startsWith('open'));
  expect(open([...splits.validation.items, ...splits.test.items]).length).toBeGreaterThan(0);
  expect(open(splits.train.items)).toEqual(expect.arrayContaining(found.map(({ id }) => id)));
  expect(found.length).toBeGreaterThan(10);
});
