import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { KeyName, Prediction } from '@threadwise/inference';
import { readParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { writerFor } from './prediction-files.ts';

const LABELS = ['-1', '=a, "b".c'];
const PREDICTIONS = [
  { id: '1234567890123456789', label: '-1', probabilities: { '-1': 0.75, '=a, "b".c': 0.25 } },
  { id: '@x\ny', label: '=a, "b".c', probabilities: { '-1': 0, '=a, "b".c': 1 } },
];

async function write(
  name: string,
  predictions: Prediction[] = PREDICTIONS,
  keys: KeyName[] = ['id'],
): Promise<string> {
  const path = join(scratchFolder(), name);
  await writerFor(path)(path, { keys, labels: LABELS, text: false }, Readable.from(predictions));
  return path;
}

test('writes CSV in which no text is a formula, and a number stays as it is', async () => {
  expect(readFileSync(await write('a.CSV'), 'utf8')).toBe(
    '\uFEFFid,label,p_-1,"p_=a, ""b"".c"\n1234567890123456789,-1,0.75,0.25\n"\'@x\ny","\'=a, ""b"".c",0,1\n',
  );
});

test('writes a line of JSON a prediction', async () => {
  const lines = readFileSync(await write('a.jsonl'), 'utf8').split('\n');
  expect(lines.slice(0, -1).map((line) => JSON.parse(line) as unknown)).toEqual(PREDICTIONS);
});

test('writes Parquet with the columns of the CSV, and its texts unchanged', async () => {
  const table = { kind: 'new-predictions', version: 1, columns: {} };
  expect(await readParquet(await write('a.parquet'), table)).toEqual([
    { id: '1234567890123456789', label: '-1', 'p_-1': 0.75, 'p_=a, "b".c': 0.25 },
    { id: '@x\ny', label: '=a, "b".c', 'p_-1': 0, 'p_=a, "b".c': 1 },
  ]);
  expect(await readParquet(await write('empty.parquet', []), table)).toEqual([]);
});

test('a message that is no row of the table has a blank file and row', async () => {
  const predictions = [{ ...PREDICTIONS[0]!, file: 'a.csv', row: 2 }, PREDICTIONS[1]!];
  const path = await write('a.parquet', predictions, ['id', 'file', 'row']);
  expect(await readParquet(path, { kind: 'new-predictions', version: 1, columns: {} })).toMatchObject([
    { file: 'a.csv', row: 2 },
    { file: null, row: null },
  ]);
});

test('refuses a name that gives no format', () => {
  expect(() => writerFor('a.xlsx')).toThrow(
    'a.xlsx names no format. End it in one of: .csv, .jsonl, .parquet.',
  );
});
