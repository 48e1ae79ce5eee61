import { SPLITS } from '@threadwise/contracts';
import { readData } from '@threadwise/ingest';
import { loadPipeline } from '@threadwise/pipeline';
import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

const HEADER = 'id,parent_id,text,label';
const INIT = ['init', '.', '--data', 'data/forum.csv', '--encoder', 'encoder'];

/** Threads of a claim and two replies to it. */
function forum(threads: number, labelOf: (thread: number) => string): string {
  const rows = Array.from({ length: threads }, (_, n) => [
    `${n},,Plan ${n},`,
    `${n}a,${n},Yes,${labelOf(n)}`,
    `${n}b,${n},No,usual`,
  ]);
  return [HEADER, ...rows.flat()].join('\n');
}

test('with what init writes, correcting labels and adding threads moves no thread', async () => {
  const { threadwise, write, root } = await createWorkspace({ threads: 2 });
  const placed = async () => {
    const { splits } = await readData(await locateData(loadPipeline(root, 'forum').data));
    return SPLITS.flatMap((split) => splits[split].items.map(({ id, label }) => ({ id, label, split })));
  };
  write(
    'data/forum.csv',
    forum(40, (n) => (n < 4 ? 'rare' : 'usual')),
  );
  expect(await threadwise(...INIT)).toMatchObject({ code: 0 });
  expect(loadPipeline(root, 'forum')).toMatchObject({
    data: { split: { method: 'hashed' } },
    inputs: ['single', 'pair'],
  });
  const before = await placed();
  expect(new Set(before.flatMap(({ label, split }) => (label === 'rare' ? split : [])))).toEqual(
    new Set(SPLITS),
  );

  write(
    'data/forum.csv',
    forum(70, (n) => (n % 3 ? 'usual' : 'rare')),
  );
  const after = new Map((await placed()).map(({ id, split }) => [id, split]));
  expect(before.map(({ id }) => after.get(id))).toEqual(before.map(({ split }) => split));
});

test.each([
  ['its own splits', `${HEADER},split\n1,,A,x,train\n2,,B,y,test`],
  ['no labels yet', 'id,text\n1,A\n2,B'],
])('init sets no split for data with %s', async (_, table) => {
  const { threadwise, write, root } = await createWorkspace({ threads: 2 });
  write('data/forum.csv', table);
  await threadwise(...INIT);
  expect(loadPipeline(root, 'forum').data.split).toBeUndefined();
});
