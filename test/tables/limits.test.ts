import { gzipSync } from 'node:zlib';
import { readBytes } from '@threadwise/readers';
import { textKey } from '@threadwise/texts';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { fileWith, read, readUnlabelled, refusal } from '../support/data-files.ts';

const INFLATES = 'unpacks to more than the limit of 100 times its size';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const cell = (at: string, text: string) => `<c r="${at}" t="inlineStr"><is><t>${text}</t></is></c>`;
const row = (number: number, cells: Record<string, string>) =>
  `<row r="${number}">${Object.entries(cells)
    .map(([column, text]) => cell(`${column}${number}`, text))
    .join('')}</row>`;
const TABLE = row(1, { A: 'id', C: 'text', AB: 'label' }) + row(2, { A: '1', C: 'Trams', AB: 'for' });
const numbers = (length: number, from = 0) => Array.from({ length }, (_, index) => from + index);

function workbook(rows: string, { properties = '', shared = '' } = {}): Buffer {
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONS}"><workbookPr ${properties}/><sheets><sheet name="One" sheetId="1" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="a" Type="${RELATIONS}/worksheet" Target="one.xml"/></Relationships>`,
    'xl/one.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
    'xl/sharedStrings.xml': `<sst><si><t>${shared}</t></si></sst>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
  };
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)]))),
  );
}

const refusalOf = (content: string | Buffer) => refusal(read({ path: fileWith(content) }));

test.each([
  ['one line', 'id,text,label\n1,', 'a'],
  ['blank rows', 'id,text,label\n', '\n'],
  ['one row, repeated', 'id,text,label\n', '1,a,b\n'],
  ['a line of JSON', '{"id": 1, "text": "', 'a'],
])('a gzip of %s without end is refused', async (_, start, unit) => {
  const endless = Array<Buffer>(200).fill(gzipSync(unit.repeat(10_000_000 / unit.length)));
  expect(await refusalOf(Buffer.concat([gzipSync(start), ...endless]))).toContain(INFLATES);
});

test('a large gzip is read whole, and earns no allowance for what follows it', async () => {
  const part = Buffer.from(numbers(150_000).join('\n'));
  const sound = Array<Buffer>(50).fill(gzipSync(part));
  const bytes = await readBytes(fileWith(Buffer.concat(sound)), Infinity);
  expect(bytes.equals(Buffer.concat(Array<Buffer>(50).fill(part)))).toBe(true);
  const path = fileWith(Buffer.concat([...sound, gzipSync(Buffer.alloc(50_000_000))]));
  expect(await refusal(readBytes(path, Infinity))).toContain(INFLATES);
});

test.each([
  ['{"id": 1, "text": "', 'a', 'line 1: a value or a gap is over the limit of 20 MB'],
  ['{"id": 1, "more": [', '0,', 'line 1: one object holds more than the limit of 8000000 values'],
  ['id,text,label\n1,a,b\n', '\n', 'row 3: a row, or a run of blank lines, is over the limit of 20 MB'],
])('%j and then %j without end is refused', async (start, unit, message) => {
  expect(await refusalOf(start + unit.repeat(22_000_000 / unit.length))).toContain(message);
});

test('blank lines count as rows', async () => {
  expect(await refusalOf('id,text,label\n\n1,a,b\r\n\r\n\n,c,d')).toContain('row 6: the id is blank');
});

test('a stray far cell changes nothing, and a far row keeps its number', async () => {
  const stray = workbook(TABLE + row(1_048_576, { XFD: 'x' }));
  expect(await read({ path: fileWith(stray) })).toEqual(await read({ path: fileWith(workbook(TABLE)) }));
  expect(await refusalOf(workbook(TABLE + row(900_000, { C: 'Buses', XFD: 'x' })))).toContain(
    'row 900000: the id is blank',
  );
  expect(await refusalOf(workbook(TABLE + row(2e9, { A: 'x' })))).toContain('has no row 2000000000');
});

test('a workbook whose cells are spread over too many rows and columns is refused', async () => {
  const letters = (n: number) =>
    n.toString(26).replace(/./g, (d) => String.fromCharCode(65 + parseInt(d, 26)));
  const diagonal = numbers(8000, 700).map((n) => row(n, { [letters(n)]: 'x' }));
  expect(await refusalOf(workbook(TABLE + diagonal.join('')))).toContain('over the limit of 50000000');
});

test('a workbook that inflates, by a part or by a shared string, is refused', async () => {
  expect(await refusalOf(workbook(TABLE, { shared: 'a'.repeat(21_000_000) }))).toContain(INFLATES);
  const uses = numbers(100, 3).map((n) => `<row r="${n}"><c r="C${n}" t="s"><v>0</v></c></row>`);
  expect(await refusalOf(workbook(TABLE + uses.join(''), { shared: 'a'.repeat(900_000) }))).toContain(
    INFLATES,
  );
});

test.each([
  ['true', '2024-01-02'],
  ['1', '2024-01-02'],
  ['false', '2020-01-01'],
])('with date1904="%s", day 43831 is %s', async (flag, date) => {
  const rows = `${row(1, { A: 'id', B: 'text' })}<row r="2">${cell('A2', '1')}<c r="B2" s="1"><v>43831</v></c></row>`;
  const path = fileWith(workbook(rows, { properties: `date1904="${flag}"` }));
  expect((await readUnlabelled({ path })).messages.get('1')!.text).toContain(date);
});

test.each(['one-text-repeated', 'nulls', 'one-long-text'])('%s.parquet is refused', async (name) => {
  expect(await refusal(read({ path: `test/reference/tables/inflating-${name}.parquet` }))).toContain(
    INFLATES,
  );
});

test("a text's key, which seeds the hashed split, has one space for each run of white space", () => {
  expect(textKey(' A\tb \n C\u00a0d  e f\n')).toBe('text  a b c d e f ');
});
