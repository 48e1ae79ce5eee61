import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type DataSettings, ITEMS, MESSAGES, SILENT } from '@threadwise/contracts';
import { ingest, splitProblems } from '@threadwise/ingest';
import { createRandom } from '@threadwise/random';
import { locateData, RULES } from '@threadwise/readers';
import { readParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { fileWith, folderWith, HEADER, read, refusal } from '../support/data-files.ts';

const DEMO = 'pipelines/data/demo.csv';

async function run(data: DataSettings): Promise<{ out: string; files: Map<string, string> }> {
  const out = folderWith({});
  const { settings, inputs } = await locateData(data);
  await ingest(settings, inputs, out, SILENT);
  return {
    out,
    files: new Map(readdirSync(out).map((name) => [name, readFileSync(join(out, name), 'latin1')])),
  };
}

test.each(['hashed', 'stratified'] as const)(
  'the bytes of a %s split hold no author, and depend on neither row order, file name nor author names',
  async (method) => {
    const [header, ...rows] = readFileSync(DEMO, 'utf8').split('\n').slice(0, 600);
    const renamed = createRandom('rows')
      .shuffle(rows)
      .map((row) => row.replace(/synth_(\d+)_bot/g, (_, digits) => `other${99_999 - Number(digits)}`));
    const { files } = await run({ path: fileWith([header, ...rows].join('\n')), split: { method } });
    const other = await run({
      path: fileWith([header, ...renamed].join('\n'), 'export.txt'),
      split: { method },
    });
    expect(files.size).toBe(11);
    expect(other.files).toEqual(files);
    expect([...files.values()].join()).toContain('@USER');
    expect([...files.values()].join()).not.toMatch(/synth_|2024-/);
  },
);

test('the files hold what readData gives, empty splits too', async () => {
  const path = fileWith(`${HEADER},split\nr,,a,,Claim,,test\n1,r,b,,Reply,x,test\n2,r,b,,Unlabelled,,test`);
  const { out } = await run({ path });
  const { splits } = await read({ path });
  expect(splits.test.messages.map(({ id }) => id)).toEqual(['r', '1']);
  expect(await readParquet(join(out, 'messages.test.parquet'), MESSAGES)).toEqual(splits.test.messages);
  expect(await readParquet(join(out, 'items.test.parquet'), ITEMS)).toEqual([
    { id: '1', message: '1', label: 'x' },
  ]);
  expect(await readParquet(join(out, 'items.train.parquet'), ITEMS)).toEqual([]);
});

test("the demo's data needs no repair and splits well", async () => {
  const { summary } = await read({ path: DEMO, synthetic: true });
  expect(summary).toMatchObject({ synthetic: true, threads: 700, repairs: [], splitMethod: 'hashed' });
  expect(Object.values(summary.splits).map(({ items }) => items)).toEqual([2194, 241, 303]);
  expect(splitProblems(summary)).toEqual([]);
});

test('located data has no path in its settings', async () => {
  const path = fileWith('');
  expect(await locateData({ path, targets: 'all' })).toEqual({
    settings: { format: 'table', targets: 'all' },
    inputs: { tables: { all: [path] } },
  });
});

test('a wrong path or a setting of another format is refused', async () => {
  const folder = folderWith({ 'forum.csv': '' });
  expect(await refusal(locateData({ path: join(folder, 'x.csv') }))).toMatch(/x\.csv does not exist/);
  expect(await refusal(locateData({ path: folder }))).toMatch(/name the file itself/);
  const reddit = locateData({ path: join(folder, 'forum.csv'), parts: ['reddit'] });
  expect(await refusal(reddit)).toMatch(/data\.parts is a setting of the format rumoureval/);
});

test('the manual gives every repair with its rule', () => {
  const manual = readFileSync('docs/reference.md', 'utf8').replace(/ +/g, ' ');
  for (const [kind, rule] of Object.entries(RULES)) expect(manual).toContain(`| \`${kind}\` | ${rule} |`);
});
