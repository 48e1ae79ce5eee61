import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { readJsonColumns } from './json-columns.ts';

function read(json: string): Promise<unknown> {
  const path = join(scratchFolder(), 'columns.json');
  writeFileSync(path, json);
  return readJsonColumns(path, 'lists');
}

const AWKWARD = ['"', '\\', '\\"],', '{[', '😀é', '\n', ''];
const LONG = {
  'a "[name': Array.from({ length: 20_000 }, (_, i) => [AWKWARD[i % 7]!.repeat(i % 9), { i: [i] }]),
  nested: { list: [1, [2]] },
  numbers: Array.from({ length: 40_000 }, (_, i) => i),
  empty: [],
  text: '[0]',
};

test.each([0, 1])(
  'columns that span chunks and batches come back as written, indented by %i',
  async (indent) => {
    expect(JSON.stringify(await read(JSON.stringify(LONG, null, indent)))).toBe(JSON.stringify(LONG));
  },
);

test.each([
  '',
  '{"a": [1, 2',
  '{"a": [1}}',
  '{"a": [NaN]}',
  '{"a": [1] "b": [2]}',
  '{"a": [1]} {}',
  '{"a": ["x]}',
])('refuses %j', async (json) => {
  await expect(read(json)).rejects.toThrow(/columns\.json is not JSON \(.*\)\. It should hold lists/);
});

test('a fault late in a long list is placed in the whole file', async () => {
  const json = JSON.stringify(LONG).replace(',39000,', ',39000;');
  await expect(read(json)).rejects.toThrow(`at position ${json.indexOf(';')})`);
});
