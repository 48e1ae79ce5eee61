import type { Scored, Suggestion } from '@threadwise/cli';
import { DATA_SUMMARY } from '@threadwise/contracts';
import { readJson } from '@threadwise/tables';
import { beforeAll, expect, test } from 'vitest';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
let workspace: Workspace;

/** A thread's first message, and a reply whose letters give its label away. */
const thread = (name: string, n: number, label: string, letters = n % 2 ? 'aaa aa' : 'zzz zz') =>
  `${name}${n},,Topic ${name} ${n},\n${name}${n}r,${name}${n},${letters} ${[1, 2, 3, 4, 5, 6].map((i) => (n * 7919 + i * 104_729 + name.length).toString(9)).join(` ${name} `)},${label}\n`;
const table = (...threads: string[][]) => `id,parent_id,text,label\n${threads.flat().join('')}`;
const many = (count: number, make: (n: number) => string) => Array.from({ length: count }, (_, n) => make(n));
const OLD = many(120, (n) => thread('old', n, n % 2 ? 'yes' : n % 4 ? 'no' : 'nope'));
const scoreOn = async (model: string, data: string) => {
  const { stdout, stderr } = await workspace.threadwise('score', model, data, '--json');
  return { stderr, ...(JSON.parse(stdout) as Scored) };
};

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder, threads: 1 });
  const open = many(10, (n) => thread('open', n, '', n === 7 ? 'aaa zzz' : undefined));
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
      OLD.map((rows) => rows.replace(/(?<=^|,)old(?=\d)/gm, 'again')),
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

test('suggest gives unlabelled replies with their context, the unsure one among the first', async () => {
  const { stdout } = await workspace.threadwise('suggest', 'forum', '--count', '4', '--json');
  const found = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Suggestion);
  expect(found.map(({ id }) => id)).toEqual(Array(4).fill(expect.stringMatching(/^open\dr$/)));
  expect(found.slice(0, 2)).toContainEqual(
    expect.objectContaining({ id: 'open7r', context: ['Topic open 7'] }),
  );
  expect((await workspace.threadwise('suggest', 'forum')).stdout).toMatch(
    /^\uFEFF?id,context,text,label,predicted,margin\n(open.*\n){10}$/,
  );
});
