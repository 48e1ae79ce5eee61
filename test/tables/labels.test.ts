import { join } from 'node:path';
import type { DataSettings } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { fileWith, read, readLines, REAL_DATA, refusal } from '../support/data-files.ts';

type Settings = Partial<DataSettings>;

/** Reads a table with one label cell, or tab-separated cells, for each of the ids 0, 1, 2... */
async function labelsOf(cells: string[], settings: Settings = {}) {
  const header = [settings.columns?.label ?? 'label'].flat().join('\t');
  const rows = cells.map((cell, id) => `${id}\tText ${id}\t${cell}`);
  const { items, summary } = await readLines([`id\ttext\t${header}`, ...rows], settings);
  return { ...summary.labelling, labels: cells.map((_, id) => items.get(String(id))?.label ?? null) };
}

const FLAGS = { columns: { label: ['care', 'fair play'] } };
const NAMES = { columns: { label: ['first', 'second'] } };

test.each<[string, string[], Settings?]>([
  ['JSON', ['["fair play", "care"]', '["Care"]', '[]', '']],
  ['Python', ["['care', 'fair play']", "('care',)", 'set()', 'nan']],
  ['NumPy', ["['care' 'fair play']", "['care']", '[]', '']],
  ['PostgreSQL', ['{care,"fair play"}', '{care}', '{}', '\\N']],
  ['R', ['c("care", "fair play")', 'care', 'character(0)', 'NULL']],
  ['DuckDB', ['[care, fair play]', '[care]', '[]', '']],
  ['a joined string', ['fair play; care;', 'care', 'None', ''], { emptyLabel: 'none' }],
  ['a named separator', ['care+fair play', 'care', '[]', ''], { labelSeparator: '+' }],
  ['flags', ['1\t1.0', 'x\t', '0\t0', '\t'], FLAGS],
  ['booleans', ['TRUE\tyes', 'True\tFalse', 'f\tno', 'NaN\tNaN'], FLAGS],
  ['columns of names', ['fair play\tcare', '\tcare', 'none\t', '\t'], { ...NAMES, emptyLabel: 'none' }],
])('label sets as %s', async (_, cells, settings) => {
  expect(await labelsOf(cells, settings)).toEqual({
    task: 'multilabel',
    targets: [],
    labels: ['["care","fair play"]', '["care"]', '[]', null],
  });
});

test.each<[string[], Settings, string, (string | null)[]]>([
  [['b,a', 'a', 'b'], {}, 'multilabel', ['["a","b"]', '["a"]', '["b"]']],
  [['b,a', 'a', 'b'], { task: 'single-label' }, 'single-label', ['b,a', 'a', 'b']],
  [['agree, strongly', 'agree', '[spam]'], {}, 'single-label', ['agree, strongly', 'agree', '[spam]']],
  [['1,0', '0,0', '2,0'], {}, 'single-label', ['1', '0', '2']],
  [['a', ''], { emptyLabel: '' }, 'multilabel', ['["a"]', '[]']],
  [['[0 12]', '[]'], {}, 'multilabel', ['["0","12"]', '[]']],
  [['3,0', '1'], { task: 'multilabel' }, 'multilabel', ['["0","3"]', '["1"]']],
  [[`["it's", "a, \\"b\\"", "\\u00e9"]`], {}, 'multilabel', [`["a, \\"b\\"","it's","é"]`]],
  [['["a"]', '[]'], { task: 'single-label' }, 'single-label', ['a', null]],
  [['0\t1', '1\t0'], { ...FLAGS, task: 'single-label' }, 'single-label', ['fair play', 'care']],
])('%j with %j', async (cells, settings, task, labels) => {
  expect(await labelsOf(cells, settings)).toMatchObject({ task, labels });
});

test('each target has a column, in which NONE is a class', async () => {
  expect(await labelsOf(['pro\tNONE', 'NONE\tpro', '\t'], { ...NAMES, task: 'multi-target' })).toEqual({
    task: 'multi-target',
    targets: ['first', 'second'],
    labels: ['["pro","NONE"]', '["NONE","pro"]', null],
  });
});

test.each<[string[], Settings, RegExp]>([
  [['pro\tcon'], NAMES, /row 2: "first" holds "pro".*set data\.task to multi-target/],
  [
    ['pro\tcon', 'pro\t'],
    { ...NAMES, task: 'multi-target' },
    /row 3: "second" holds "".*each target a class/,
  ],
  [['0\t0', '2\t'], FLAGS, /row 3: "care" holds "2".*not flags/],
  [['a,b', 'a;b'], { task: 'multilabel' }, /row 3: .*data\.labelSeparator/],
  [['["a","b"]'], { task: 'single-label' }, /row 2: .* holds 2 labels/],
  [['a'], { task: 'multi-target' }, /needs a list of label columns/],
  [['a'], { task: 'single-label', emptyLabel: 'a' }, /describe label sets/],
])('%j with %j is refused', async (cells, settings, message) => {
  expect(await refusal(labelsOf(cells, settings))).toMatch(message);
});

test('rows that share an id agree on a set however they order it', async () => {
  const rows = [
    ['B', 'a'],
    ['a', 'b'],
  ].map((label) => JSON.stringify({ id: 1, text: 'A', label }));
  const { items, repairs } = await readLines(rows);
  expect([items.get('1')!.label, repairs]).toEqual(['["a","b"]', { 'repeated-id': 1 }]);
});

const MESSAGES = ['id,parent,text,class,category', '1,,A,old,', '2,1,B,old,', '3,1,C,old,'];
const joined = (labels: string, settings: Settings = {}) =>
  readLines(MESSAGES, { ...settings, labels: fileWith(labels) });

test("a second file's labels and splits replace the table's, and ids that are absent are counted", async () => {
  const { items, repairs } = await joined('Round 2\nnote;verdict;split\n2.0;x;dev\n3;;\n9;y;test', {
    labelColumns: { id: 'note', label: 'verdict' },
  });
  expect([...items.values()]).toEqual([{ id: '2', message: '2', label: 'x', split: 'validation' }]);
  expect(repairs).toEqual({ 'absent-target': 1 });
});

test('rows of a second file add to a set only if the task is declared', async () => {
  const labels = 'id,label\n2,y\n3,y\n2,x';
  expect((await joined(labels)).repairs['tied-votes']).toBe(1);
  expect((await joined(labels, { task: 'multilabel' })).items.get('2')!.label).toBe('["x","y"]');
});

test('rows of a second file must agree on the split, unless it is blank', async () => {
  expect(await refusal(joined('id,label,split\n2,x,train\n2,x,\n2,x,test'))).toMatch(
    /row 4: "2" is already in the train split/,
  );
  expect((await joined('id,label,split\n2,x,test\n2,x,')).items.get('2')!.split).toBe('test');
  expect(await refusal(joined('id,label,split\n2,x,old'))).toMatch(/data\.labelColumns\.split to false/);
});

test('a second file that matches nothing, or settings without one, are refused', async () => {
  expect(await refusal(joined('id,label\nc2,x'))).toMatch(/row 2: the id "c2" is not in .*like "1"/);
  expect(await refusal(joined('id,label', { columns: { label: 'class' } }))).toMatch(/labelColumns\.label/);
  expect(await refusal(readLines(MESSAGES, { labelColumns: { id: 'id' } }))).toMatch(/set data\.labels/);
});

test('a second file labels another format', async () => {
  const path = fileWith(
    'Discussion Title: Buses\n\n1. Fund buses.\n1.1. Pro: They are full.\n',
    'debate.txt',
  );
  const [id] = (await read({ path })).items.keys();
  const { items } = await read({ path, labels: fileWith(JSON.stringify([{ id, labels: ['b', 'a'] }])) });
  expect([...items.values()].map(({ label }) => label)).toEqual(['["a","b"]']);
});

test.skipIf(!REAL_DATA)('the Moral Foundations Reddit Corpus reads with no setting', async () => {
  const { summary } = await read({ path: join(REAL_DATA!, 'mfrc/everyday.csv') });
  expect(summary).toMatchObject({ messages: 3472, labelling: { task: 'multilabel' } });
});

test('in a table of labels, a row with no label gives its thread a split', async () => {
  const labels = fileWith('id,label,split\n1,,test\n2,x,\n3,,train\n4,y,');
  const { items } = await readLines(['id,parent_id,text', '1,,A', '2,1,B', '3,,C', '4,3,D'], { labels });
  expect([items.get('2')!.split, items.get('4')!.split]).toEqual(['test', 'train']);
});
