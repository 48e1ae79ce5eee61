import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { splitProblems } from '@threadwise/ingest';
import { expect, test } from 'vitest';
import { fileWith, HEADER, read, readLines, readUnlabelled, refusal } from '../support/data-files.ts';

const CLEAN = `${HEADER}
11,,ann,2024-03-14T09:00:00Z,Fund night buses.,
12,11,bob,2024-03-14T15:36:00Z,"Empty, and ""dear""",counter
13,12,ann,2024-03-15T10:01:00Z,"Two
lines\u2028here",counter
14,11,cy,2024-03-15T10:01:00Z,Café trade grows,support
`;
const delimited = (delimiter: string) => CLEAN.replace(/,(?! and)/g, delimiter);
const jsonLines = [
  { id: 11, parent_id: null, author: 'ann', time: 1710406800, text: 'Fund night buses.' },
  { id: 12, parent_id: 11, author: 'bob', time: 1710430560, text: 'Empty, and "dear"', label: 'counter' },
  { id: 13, parent_id: 12, author: 'ann', time: 1710496860, text: 'Two\nlines\u2028here', label: 'counter' },
  {
    id: 14,
    parent_id: 11,
    author: 'cy',
    time: 1710496860,
    text: 'Café trade grows',
    label: 'support',
    likes: [],
  },
].map((row) => JSON.stringify(row));

test('reads a clean table', async () => {
  const { messages, items, repairs } = await readLines([CLEAN]);
  expect(messages.get('13')).toEqual({
    id: '13',
    parent: '12',
    thread: '11',
    text: 'Two\nlines\u2028here',
    depth: 2,
    localId: 0,
    minutes: 1501,
    meta: null,
    turns: 3,
    users: 2,
  });
  expect(messages.get('12')!.text).toBe('Empty, and "dear"');
  expect([[...items.keys()], repairs]).toEqual([['12', '13', '14'], {}]);
});

test.each<[string, string, object?]>([
  ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['semicolons', `sep=;\n${delimited(';')}`],
  ['tabs', delimited('\t')],
  ['spaces after commas', delimited(', ')],
  ['spaces before commas', delimited(' ,').replace('12 ,11 ,bob', '"12" ,11 ,"bob"')],
  ['headers in another case', CLEAN.replace(HEADER, '"ID",Parent ID,AUTHOR,Time, Text ,Label')],
  ['synonyms', CLEAN.replace(HEADER, 'comment_id,replyTo,user,created_at,body,stance')],
  ['a title', `Forum export, "March\n,,,\n\n${CLEAN}`],
  ['empty rows', CLEAN.replace('\n12', '\n\n,,,,,\n  \n12')],
  ['a delimiter after each row', CLEAN.replace(/(buses\.,|counter|support)\n/g, '$1,\n')],
  ['ids as floats', CLEAN.replace(/^(\d+),(\d+),/gm, '$1,$2.0,')],
  ['decomposed accents', CLEAN.normalize('NFD')],
  ['0 for no parent', CLEAN.replace('11,,', '11,0,')],
  ["R's NA", CLEAN.replace('11,,', '11,NA,').replace('buses.,', 'buses.,NA'), { 'missing-marker': 1 }],
  ['labels in another case', CLEAN.replace('",counter', '", Counter '), { 'label-spelling': 1 }],
  ['a repeated header', CLEAN.replace('\n14', `\n${HEADER}\n14`), { 'repeated-header': 1 }],
  ['a short row', CLEAN.replace('buses.,', 'buses.'), { 'short-row': 1 }],
  ['dates apart from times', CLEAN.replace('time', 'date,time').replace(/T([\d:]+)Z/g, ',$1')],
  ['a wrapper of JSON', `{"id": 5, "users": [{"id": 1}], "messages": [${jsonLines.join()}]}`],
  ['a JSON list', `[\n${jsonLines.join(',\n')}\n]`],
  ['JSON Lines', `\uFEFF${jsonLines.join('\r\n\r\n')}`],
])('a file with %s gives the same result', async (_, content, repairs = {}) => {
  const data = await readLines([content]);
  expect(data.splits).toEqual((await readLines([CLEAN])).splits);
  expect(data.repairs).toEqual(repairs);
});

const SAVED = 'test/reference/tables';

test.each(readdirSync(SAVED).filter((name) => name.startsWith('same-')))(
  '%s gives the same result',
  async (name) => {
    const [saved, clean] = [await read({ path: `${SAVED}/${name}` }), await readLines([CLEAN])];
    // Some have columns of other names.
    expect(saved).toEqual({ ...clean, summary: { ...clean.summary, columns: saved.summary.columns } });
  },
);

test('a list in Parquet is a set of labels', async () => {
  const { items } = await read({ path: `${SAVED}/sets.parquet` });
  expect([...items.values()].map(({ label }) => label)).toEqual(['["counter","dear"]', '[]', '["support"]']);
});

test('replies inside a row of Parquet are read', async () => {
  const path = `${SAVED}/replies.parquet`;
  const sizes = [await read({ path }), await read({ path, replies: false })].map(
    ({ summary }) => summary.messages,
  );
  expect(sizes[0]).toBe(sizes[1]! + 1);
});

test('a workbook with rounded ids, or with two tables and no choice of sheet, is refused', async () => {
  expect(await refusal(read({ path: `${SAVED}/long-ids.xlsx` }))).toMatch(/row 2: the id .* was rounded/);
  const path = `${SAVED}/two-rounds.xlsx`;
  expect(await refusal(read({ path }))).toMatch(/"Round 1", "Round 2" could be the table. Set data.sheet/);
  expect(await refusal(read({ path, sheet: 'Round 3' }))).toMatch(/no sheet "Round 3"/);
  expect(await read({ path, sheet: 'round 2' })).toEqual(await readLines([CLEAN]));
});

test.each(['error.xlsx', 'formula.xlsx'])(
  'in %s, a text that is lost is counted, and loses its label',
  async (name) => {
    const [{ items, repairs }, clean] = [await read({ path: `${SAVED}/${name}` }), await readLines([CLEAN])];
    expect([repairs['spreadsheet-error'], items.size]).toEqual([1, clean.items.size - 1]);
  },
);

test('a column of many errors is refused', async () => {
  const rows = Array.from({ length: 20 }, (_, id) => `${id},${id < 6 ? '#NAME?' : 'Text'},x`);
  expect(await refusal(readLines(['id,text,label', ...rows]))).toMatch(
    /row 7: the text is the spreadsheet error #NAME\?.*begins with =.*formatted as text/,
  );
});

test('#N/A for no parent or label, and an error in a column that is not read, are harmless', async () => {
  const { splits } = await read({ path: `${SAVED}/harmless-errors.xlsx` });
  expect(splits).toEqual((await readLines([CLEAN])).splits);
});

test("in JSON, a spreadsheet's error is a text like any other", async () => {
  const { messages } = await readLines(['{"id": 1, "text": "#REF!", "label": "x"}']);
  expect(messages.get('1')!.text).toBe('#REF!');
});

test.each<[string, (id: number, text: string) => string]>([
  ['id,text,label\n', (id, text) => `${id},${text},x\n`],
  ['', (id, text) => `${JSON.stringify({ id, text, label: 'x' })}\n`],
])(
  'a file that starts %j loses nothing between chunks, and a bad byte far down is placed',
  async (header, rowOf) => {
    const text = 'é語😀'.repeat(999);
    const bytes = Buffer.from(header + Array.from({ length: 70 }, (_, id) => rowOf(id, text)).join(''));
    const { messages } = await read({ path: fileWith(gzipSync(bytes)) });
    expect([...messages.values()].map((message) => message.text === text)).toEqual(Array(70).fill(true));
    const broken = fileWith(Buffer.concat([bytes, Buffer.from('caf\xe9!', 'latin1')]));
    expect(await refusal(read({ path: broken }))).toContain(
      `line ${header ? 72 : 71}: the file is not UTF-8`,
    );
  },
);

test("R's row numbers, escaped quotes and unquoted NA are understood", async () => {
  const lines = ['"text"\t"label"', '"1"\t"Say \\"no\\""\t"NA"', '"2"\t"Other"\tNA'];
  expect(await refusal(readLines(lines))).toMatch(/row 2: .*Set data.quoting to backslash/);
  const { messages, items } = await readLines(lines, { quoting: 'backslash' });
  expect([...items.values()].map(({ id, label }) => [messages.get(id)!.text, label])).toEqual([
    ['Say "no"', 'NA'],
  ]);
});

test('JSON numbers above 2^53 keep their digits', async () => {
  const { messages } = await readLines([
    '{"id": 9007199254740992, "text": "Claim"}',
    '{"id": 9007199254740993, "parent_id": 9007199254740992, "text": "Reply", "label": true}',
  ]);
  expect(messages.get('9007199254740993')!.parent).toBe('9007199254740992');
});

test('a quote inside an unquoted cell is text', async () => {
  expect((await readLines(['id,text,label', '1,It is 5" tall,x'])).messages.get('1')!.text).toBe(
    'It is 5" tall',
  );
});

test('a cell that only starts with a quote needs data.quoting, and None is a label', async () => {
  const lines = ['id\ttext\tlabel', '1\t"Free" is 5" tall\tNone'];
  expect(await refusal(readLines(lines))).toMatch(/row 2: .*Set data.quoting .* none/);
  const { messages, items } = await readLines(lines, { quoting: 'none' });
  expect([messages.get('1')!.text, items.get('1')!.label]).toEqual(['"Free" is 5" tall', 'None']);
});

test('quotes that open in one line of a tab-separated file and close in another swallow no row', async () => {
  const lines = ['id\ttext\tlabel', '1\t"He said\tx', '2\tmiddle\ty', '3\tthat is all"\tz'];
  expect(await refusal(readLines(lines))).toMatch(/row 2: .*each look like a row. Set data.quoting/);
  expect([...(await readLines(lines, { quoting: 'double' })).items.values()]).toMatchObject([
    { id: '1', label: 'z' },
  ]);
  const { messages, items } = await readLines(lines, { quoting: 'none' });
  expect(['1', '2', '3'].map((id) => [messages.get(id)!.text, items.get(id)!.label])).toEqual([
    ['"He said', 'x'],
    ['middle', 'y'],
    ['that is all"', 'z'],
  ]);
});

test.each(['Nat', 'Nan', 'Na', 'Nil'])('%s is an author like any other', async (name) => {
  expect(await readLines([CLEAN.replaceAll('ann', name)])).toEqual(await readLines([CLEAN]));
});

test.each([[['1', '1,000']], [['1', '1.000']], [['1', '1.0', '1.1']]])(
  'the ids %j stay apart',
  async (ids) => {
    const { items } = await readLines(['id,text,label', ...ids.map((id) => `"${id}",Text,x`)]);
    expect([...items.keys()].sort()).toEqual(ids);
  },
);

test('a parent that all initial claims share is named as the cause of an empty split', async () => {
  const lines = [HEADER, '1,f7,a,,One,', '2,1,b,,Yes,x', '3,f7,a,,Two,', '4,3,b,,No,y'];
  const { summary, repairs } = await readLines(lines);
  expect(repairs).toEqual({ 'shared-parent': 2, orphan: 2 });
  expect(splitProblems(summary)[0]!.message).toMatch(/split is empty\..*list it in data.noParent/);
  expect((await readLines(lines, { noParent: ['f7'] })).repairs).toEqual({});
});

test.each(['None', '-'])(
  '%s stays a class where it also means no parent, if other labels are blank',
  async (word) => {
    const { items } = await readLines([HEADER, `1,${word},a,,One,`, `2,1,b,,Two,${word}`]);
    expect(items.get('2')!.label).toBe(word);
  },
);

test('large offsets from the initial claim are not taken for dates', async () => {
  const lines = [HEADER, '1,,a,0,One,', '2,1,b,200000000,Two,x'];
  expect(await refusal(readLines(lines))).toMatch(/row 3: .*set data\.timeUnit/);
  expect((await readLines(lines, { timeUnit: 'milliseconds' })).messages.get('2')!.minutes).toBe(3333);
});

test('test labels have no say in the spelling of a class', async () => {
  const { items } = await readLines(['id,text,label,split', '1,a,Pro,train', '2,b,pro,test', '3,c,pro,test']);
  expect([...items.values()].map(({ label }) => label)).toEqual(['Pro', 'Pro', 'Pro']);
});

test('named columns overrule recognised ones', async () => {
  const lines = ['id,text,Utterance,label', '1,x,Hello,y'];
  const { messages, items } = await readLines(lines, { columns: { text: 'utterance', label: 'text' } });
  expect([messages.get('1')!.text, items.get('1')!.label]).toEqual(['Hello', 'x']);
  expect(await refusal(readLines(lines, { columns: { author: 'who' } }))).toMatch(/no column "who"/);
});

test.each<[string, string | Buffer, RegExp]>([
  ['rounded ids', CLEAN.replace('14,11', '1.23E+18,11'), /row 5: the id "1.23E\+18" was rounded.*as text/],
  [
    'a float above 2^53',
    CLEAN.replace('14,11', '14,939234401681944576.0'),
    /row 5: the parent_id .* rounded/,
  ],
  [
    'a broken workbook',
    Buffer.from('PK\x03\x04\x14\0\xff', 'latin1'),
    /cannot be read as an .xlsx workbook.*CSV UTF-8/,
  ],
  ['Latin-1', Buffer.from(CLEAN.replace('\u2028', ''), 'latin1'), /line 6: .*not UTF-8.*CSV UTF-8/],
  [
    'no text column',
    CLEAN.replace('text', 'words'),
    /row 1: there is no column "text" .*"words".*columns\.text/,
  ],
  ['no known column', 'Title\na;b\n1;2', /row 2: there is no column "text" among "a", "b"/],
  ['two text columns', 'id,body,content,label\n1,a,b,x', /"body", "content" could be the text/],
  [
    'errors for its labels',
    'id,text,label\n1,a,#REF!\n2,b,#REF!',
    /row 3: the label is the spreadsheet error #REF!/,
  ],
  ['#N/A for its ids', 'id,text,label\n#N/A,a,x\n#N/A,b,x', /row 3: the id is the spreadsheet error #N\/A/],
  ['no text at all', 'id,text,label\n1,,x', /every text is blank/],
  ['a blank id', `Title\n\n${CLEAN.replace('14,', ',')}`, /row 7: the id is blank/],
  [
    'an unquoted comma',
    CLEAN.replace('Fund night', 'Fund, night'),
    /row 2: it has 7 cells, but the header has 6/,
  ],
  ['an unquoted line break', CLEAN.replace('Café trade', 'Café\ntrade'), /row 6: it has 2 cells/],
  ['a quote that swallows a row', CLEAN.replace('Fund', '"Fund'), /row 2: a double quote is not closed/],
  ['a quote that is never closed', CLEAN.replace('Café', '"Café'), /row 5: a double quote is not closed/],
  ['an unknown split', 'id,text,label,split\n1,a,x,holdout', /row 2: "holdout" is not a split/],
  ['a huge text', `id,text,label\n1,${'a'.repeat(1_000_001)},x`, /row 2: .*over the limit of 1000000/],
  ['a gzip stream cut short', gzipSync(CLEAN).subarray(0, 99), /damaged or cut short/],
  ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /is an .xls workbook/],
  ['a JSON list cut short', `[\n${jsonLines.join(',\n')}`, /line 5: it is cut short/],
  ['only a header', HEADER, /no rows/],
  ['nothing', '\n', /is empty/],
  ['broken JSON', `${jsonLines[0]!}\n{"id": 2,}`, /line 2: it is not JSON/],
  ['a comment in JSON Lines', `# export\n${jsonLines[0]!}`, /line 1: it is not JSON/],
  ['a list of numbers', `[${jsonLines.join()},\n5]`, /line 2: it is not an object/],
  ['deep nesting', `{"a":${'['.repeat(100_000)}`, /line 1: it is nested too deeply/],
  ['lists for a text', '{"id":1,"text":[["a"]],"label":"x"}', /the text is a list/],
])('a file with %s is refused', async (_, content, message) => {
  const path = fileWith(content);
  const said = await refusal(read({ path }));
  expect(said).toMatch(message);
  expect(said).toContain(path);
});

test.each(['Comment,On 5" screens,,,,', 'Message,,,,,Annotation', 'Title,Buses\nBody,"One\ntwo"\n'])(
  'the note %j is no header',
  async (note) => {
    expect(await readLines([note, CLEAN])).toEqual(await readLines([CLEAN]));
  },
);

test('a backslash outside quotes stays as it is', async () => {
  const { items } = await readLines(['id,label,text', String.raw`a\b,x,"\"A\""`], { quoting: 'backslash' });
  expect([...items.keys()]).toEqual([String.raw`a\b`]);
});

test.each([
  `{ "comment_id": 1, "text": "A", "replies": [{ "id": 2, "text": "B" }] }`,
  `{ "text": "A", "replies": [{ "text": "B" }] }`,
  `{ "text": "A", "children": [{ "id": 2, "text": "B" }] }`,
  `{ "title": "T", "body": "A", "comments": [{ "author": "x", "body": "B" }] }`,
])('the list inside %s holds its replies', async (content) => {
  const { messages } = await readUnlabelled({ path: fileWith(content) });
  expect([...messages.values()].map(({ text, depth }) => [text, depth])).toEqual([
    ['A', 0],
    ['B', 1],
  ]);
});

test.each([
  `{ "id": 1, "text": "Hi. Bye.", "segments": [{ "start": 0, "text": "Hi." }, { "start": 1.5, "text": "Bye." }] }`,
  `{ "post": { "author": "x", "message": "A" }, "comments": [{ "author": "y", "message": "B" }] }`,
  `{ "post": { "id": 1, "text": "A" }, "comments": [{ "id": 2, "text": "B" }] }`,
  `{ "status_id": 200, "message": "ok", "data": [{ "id": 1, "text": "A", "label": "x" }] }`,
])('neither the message nor the list inside it is dropped from %s', async (content) => {
  expect(await refusal(readUnlabelled({ path: fileWith(content) }))).toContain(
    'could be the table. Set data.rows',
  );
});

test.each<[object, string | false]>([
  [{ message: 'ok', data: [{ id: 1, start: '00:00:01', content: 'A b' }] }, 'data'],
  [{ status: { code: 200, message: 'OK' }, comments: [{ id: 1, text: 'A b' }] }, 'comments'],
  [{ drafts: [{ text: 'A' }], sent: [{ text: 'A b' }] }, 'sent'],
  [{ text: 'A b', tokens: [{ id: 0, text: 'A', start: 0 }] }, false],
])('%j is refused, and holds one message with data.rows: %s', async (whole, rows) => {
  const path = fileWith(JSON.stringify(whole));
  expect(await refusal(readUnlabelled({ path }))).toContain('Set data.rows');
  const { messages } = await readUnlabelled({ path, rows });
  expect([...messages.values()].map(({ text }) => text)).toEqual(['A b']);
});

test.each(['"Free"x', '""Free', '"Free" "dom"', String.raw`"Say \"no\" now"`])(
  'the cell %s is refused',
  async (cell) => {
    expect(await refusal(readLines(['id,text,label', `1,${cell},x`]))).toContain('Set data.quoting');
  },
);

test('blank cells between quoted ones keep their place among tabs', async () => {
  const lines = ['id\tparent\ttext\tauthor\tlabel', '"1"\t\t"A"\t\t"x"', '2\t\t B \t\t'];
  const { messages, items } = await readLines(lines);
  expect([messages.get('1')!.text, [...items.values()]]).toMatchObject(['A', [{ id: '1', label: 'x' }]]);
});

test('a backslash before a quote takes no other backslash with it', async () => {
  const { messages } = await readUnlabelled({
    path: fileWith(String.raw`"id","text"` + '\n' + String.raw`1,"\"C:\temp\" \o/"`),
    quoting: 'backslash',
  });
  expect(messages.get('1')!.text).toBe(String.raw`"C:\temp" \o/`);
});

test("a server's own message is no row", async () => {
  const answer = `{ "message": "ok", "data": [{ "id": 1, "text": "A" }, { "id": 2, "text": "B" }] }`;
  expect([...(await readUnlabelled({ path: fileWith(answer), rows: 'data' })).messages.keys()]).toEqual([
    '1',
    '2',
  ]);
});
