import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  bySplit,
  FOLDS,
  GROUPS,
  ITEMS,
  MESSAGES,
  POOL_TEXTS,
  SILENT,
  type Split,
  SPLITS,
  THREAD_GROUPS,
} from '@threadwise/contracts';
import { readParquet, writeParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { pool } from './pool.ts';

type Row = [id: string, parent: string | null, text: string, label: string];

const DATA: Record<Split, Row[]> = {
  train: [
    ['a', null, 'Same start', 'x'],
    ['b', 'a', 'a reply', 'y'],
    ['c', null, '[deleted]', 'x'],
    ['d', null, '[deleted]', 'y'],
  ],
  validation: [['e', null, 'same  START', 'y']],
  test: [
    ['f', null, 'same start', 'x'],
    ['g', null, 'same start', 'y'],
    ['h', null, 'other', 'y'],
  ],
};

const THREADS = Object.entries({ c: 0, d: 1, h: 2, a: 3, e: 3, f: 3, g: 3, 0: 3 }).map(([thread, group]) => ({
  thread,
  group,
}));

async function pooled(data: typeof DATA): Promise<string> {
  const [folder, out] = [scratchFolder(), scratchFolder()];
  const files = (table: string) => bySplit((split) => join(folder, `${table}.${split}`));
  const inputs = { messages: files('messages'), items: files('items'), threads: join(folder, 'threads') };
  await writeParquet(inputs.threads, THREAD_GROUPS, THREADS);
  const plain = { localId: null, minutes: null, turns: null, users: null, meta: null };
  for (const split of SPLITS) {
    const rows = data[split].map(([id, parent, text, label]) => {
      return { ...plain, id, message: id, parent, thread: parent ?? id, depth: parent ? 1 : 0, text, label };
    });
    await writeParquet(inputs.messages[split], MESSAGES, rows);
    await writeParquet(inputs.items[split], ITEMS, rows);
  }
  await pool({ folds: 2, seed: 0, scoreOn: 'unseen', trainShare: 1 }, inputs, out, SILENT);
  return out;
}

async function filesChangedBy(changes: Partial<typeof DATA>): Promise<string[]> {
  const [before, after] = [await pooled(DATA), await pooled({ ...DATA, ...changes })];
  return readdirSync(before).filter(
    (name) => !readFileSync(join(before, name)).equals(readFileSync(join(after, name))),
  );
}

test('items have the groups of their threads, across the splits too, numbered as they first occur', async () => {
  const out = await pooled(DATA);
  const texts = await readParquet(join(out, 'texts.development.parquet'), POOL_TEXTS);
  const groupsIn = (rows: { group: number }[]) => rows.map(({ group }) => group);
  expect(texts.map(({ text }) => text).join()).toBe('Same start,[deleted],[deleted],a reply,same  START');
  expect(groupsIn(await readParquet(join(out, 'folds.parquet'), FOLDS))).toEqual([0, 1, 2, 0, 0]);
  expect(groupsIn(await readParquet(join(out, 'groups.parquet'), GROUPS)).slice(5)).toEqual([3, 0, 0]);
});

test('a test label reaches only the file of the resamples', async () => {
  const test = DATA.test.with(0, ['f', null, 'same start', 'z']);
  expect(await filesChangedBy({ test })).toEqual(['groups.parquet']);
});

test('an id reaches only the file of ids, and the border of training and validation reaches none', async () => {
  const validation: Row[] = [['0', null, 'same  START', 'y']];
  expect(await filesChangedBy({ validation })).toEqual(['ids.development.parquet']);
  expect(await filesChangedBy({ train: [...DATA.validation, ...DATA.train], validation: [] })).toEqual([]);
});
