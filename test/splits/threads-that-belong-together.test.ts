import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bySplit, type DataSettings, FOLDS, GROUPS, POOL_IDS, SILENT } from '@threadwise/contracts';
import { pool } from '@threadwise/featurise';
import { ingest } from '@threadwise/ingest';
import { rowsByGroup } from '@threadwise/labels';
import { locateData } from '@threadwise/readers';
import { readParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';

const HEADER = 'id,parent_id,author,text,label';
const SPLIT = { shares: { train: 100, validation: 0, test: 0 } };

/** Ingests and pools the data. Returns the ids of each group's items, and all the bytes written. */
async function pooled(lines: string[], data: Partial<DataSettings> = {}, name = 'data.csv') {
  const [path, out] = [join(scratchFolder(), name), scratchFolder()];
  writeFileSync(path, lines.join('\n'));
  const { settings, inputs } = await locateData({ path, targets: 'all', split: SPLIT, ...data });
  await ingest(settings, inputs, out, SILENT);
  const file = (name: string) => join(out, `${name}.parquet`);
  const files = (table: string) => bySplit((split) => file(`${table}.${split}`));
  const forests = { messages: files('messages'), items: files('items'), threads: file('threads') };
  await pool({ folds: 2, seed: 0, scoreOn: 'unseen', trainShare: 1 }, forests, out, SILENT);

  const ids = await readParquet(file('ids.development'), POOL_IDS);
  const folds = await readParquet(file('folds'), FOLDS);
  const groups = rowsByGroup(await readParquet(file('groups'), GROUPS));
  for (const rows of groups) expect(new Set(rows.map((row) => folds[row]!.fold)).size).toBe(1);
  return {
    groups: groups.map((rows) => rows.map((row) => ids[row]!.id).join(' ')),
    bytes: readdirSync(out).map((name) => readFileSync(join(out, name), 'latin1')),
  };
}

test("replies to one absent parent share a fold, and the parent's id is stored nowhere", async () => {
  const rows = ['a,wilma,,A,x', 'b,wilma,,B,y', 'c,b,,C,x', 'd,fred,,D,y', 'e,,,E,x'];
  const { groups, bytes } = await pooled([HEADER, ...rows]);
  expect(groups).toEqual(['a b c', 'd', 'e']);
  expect(bytes.join()).not.toMatch(/wilma|fred/);
});

test('equal openings share a fold, and placeholders do not', async () => {
  const rows = ['a,,,Same start,x', 'b,,,same  START,y', 'c,,,[deleted],x', 'd,,,[deleted],y'];
  expect((await pooled([HEADER, ...rows])).groups).toEqual(['a b', 'c', 'd']);
});

test('openings that are equal once stored share a fold', async () => {
  const rows = ['Cut \ud83d', 'Cut \ud83e', 'Whole'].map((text, id) =>
    JSON.stringify({ id, text, label: 'x' }),
  );
  expect((await pooled(rows, { format: 'table' }, 'data.jsonl')).groups).toEqual(['0 1', '2']);
});

test('the pieces of a conversation share a fold', async () => {
  const tweets = [
    { id: '1', conversation_id: '1' },
    { id: '2', conversation_id: '1', referenced_tweets: [{ type: 'replied_to', id: '9' }] },
    { id: '3', conversation_id: '3' },
  ].map((tweet) => JSON.stringify({ ...tweet, text: `Tweet ${tweet.id}`, label: 'x' }));
  expect((await pooled(tweets, { format: 'twitter' }, 'data.jsonl')).groups).toEqual(['1 2', '3']);
});

test('a thread column keeps orphans in the fold of their conversation, and their equal texts join none', async () => {
  const rows = [
    'a,,T,Plan A,x',
    'b,a1,T,lol,y',
    'c,,U,Plan C,x',
    'd,c1,U,lol,y',
    'e,e1,V,lol,x',
    'f,e2,V,F,y',
  ];
  const { groups } = await pooled(['id,parent_id,thread_id,text,label', ...rows]);
  expect(groups.map((group) => group.split(' ').sort().join(' ')).sort()).toEqual(['a b', 'c d', 'e f']);
});

test('openings that are equal before or after names are masked share a fold, and no name bears on a byte', async () => {
  const rows = (one: string, other: string) => [
    HEADER,
    `a,,${one},Ask ${one},x`,
    `b,,${other},Ask ${other},y`,
    'c,,pebbles,Thank pebbles,x',
    'd,,dino,Thank pebbles,y',
  ];
  const { groups, bytes } = await pooled(rows('wilma', 'fred'), { maskNames: true });
  expect(groups).toEqual(['a b', 'c d']);
  expect((await pooled(rows('betty', 'zeke'), { maskNames: true })).bytes).toEqual(bytes);
});
