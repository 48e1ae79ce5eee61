import { join } from 'node:path';
import {
  EXAMPLES,
  type Item,
  ITEMS,
  type Message,
  MESSAGES,
  PREDICTIONS,
  QUERIES,
} from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { countRows, createPacker, textAt, type Texts } from './packed.ts';
import { readColumns } from './parquet-columns.ts';
import { readParquet, writeParquet } from './parquet-table.ts';
import { packSequences, readTokens, unpackSequences, writeTokens } from './token-table.ts';

test.each([0, 1, 9000])('%i messages come back from Parquet as written', async (length) => {
  const path = join(scratchFolder(), 'messages.parquet');
  const rows = Array.from({ length }, (_, i): Message => ({
    id: `55278366705216716${i}`,
    parent: i % 3 === 0 ? null : '0',
    thread: '0',
    text: i % 5 === 4 ? '' : `näive 😀\u2028"${i}"`,
    depth: i,
    localId: i % 7 === 0 ? null : 0,
    minutes: null,
    turns: 1,
    users: 1,
    meta: null,
  }));
  await writeParquet(path, MESSAGES, rows);
  expect(await readParquet(path, MESSAGES)).toEqual(rows);

  const { parent, text, localId } = await readColumns(path, MESSAGES, ['parent', 'text', 'localId']);
  const unpack = (texts: Texts) => Array.from({ length: countRows(texts) }, (_, row) => textAt(texts, row));
  expect(unpack(parent)).toEqual(rows.map((row) => row.parent ?? ''));
  expect(unpack(text)).toEqual(rows.map((row) => row.text));
  expect([...localId]).toEqual(rows.map((row) => row.localId ?? -1));
});

test('a column past 2 GiB is refused', () => {
  expect(() => createPacker<Int32Array>(Int32Array).append([], 0, 2 ** 29)).toThrow('over 2 GiB');
});

test('lists of numbers come back from Parquet, empty ones too', async () => {
  const path = join(scratchFolder(), 'predictions.parquet');
  const rows = Array.from({ length: 9000 }, (_, i) => ({
    id: String(i),
    label: 'a',
    probabilities: i % 4 === 0 ? [] : [1 / i, 0, 1 - 1 / i],
  }));
  await writeParquet(path, PREDICTIONS, rows);
  expect(await readParquet(path, PREDICTIONS)).toEqual(rows);
});

test('a write that fails is reported', async () => {
  await expect(writeParquet(scratchFolder(), ITEMS, [])).rejects.toThrow(/EISDIR/);
});

test.each([[[]], [[[]]], [[[1, 2, 3], [], [50264]]]])(
  'the sequences %j come back from Arrow',
  async (sequences) => {
    const path = join(scratchFolder(), 'examples.arrow');
    const label = sequences.map((_, i) => `é${i}`);
    await writeTokens(path, EXAMPLES, { ...packSequences(sequences), label });
    const read = await readTokens(path, EXAMPLES);
    expect(unpackSequences(read).map((tokens) => [...tokens])).toEqual(sequences);
    expect(read.label).toEqual(label);
  },
);

test('a file of another kind or version is refused by name', async () => {
  const folder = scratchFolder();
  await writeParquet<Item>(join(folder, 'a'), { ...ITEMS, version: 2 }, []);
  await writeTokens(join(folder, 'b'), EXAMPLES, { ...packSequences([[1]]), label: ['x'] });
  await expect(readParquet(join(folder, 'a'), ITEMS)).rejects.toThrow(
    'threadwise/items/2, but threadwise/items/1',
  );
  await expect(readTokens(join(folder, 'b'), QUERIES)).rejects.toThrow('threadwise/examples/1, but');
});
