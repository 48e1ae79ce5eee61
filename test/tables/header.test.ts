import type { DataSettings } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { fileWith, readLines, readUnlabelled, refusal } from '../support/data-files.ts';

test.each([
  ['plain cells', 'user,It is broken,comment', 'It is broken'],
  ['a quoted cell', 'x,"a,id,user,date,text",y', 'a,id,user,date,text'],
  ['such a cell after a space', 'x, "Pasted:\nid,user,date,text\n",y', 'Pasted:\nid,user,date,text'],
  ['a cell of several lines', 'x,"Pasted:\nid,user,date,text\n",y', 'Pasted:\nid,user,date,text'],
])('names of columns in %s do not make a row the header', async (_, row, text) => {
  const { messages } = await readUnlabelled({ path: fileWith(`role,text,label\n${row}\n`) });
  expect([...messages.values()].map((message) => message.text)).toEqual([text]);
});

test.each([
  [1, ['nr;beitrag', '1;Ja, gut, sehr gut']],
  [2, ['Night buses, March 2024', 'nr;beitrag', '1;Ja']],
  [1, ['nr,beitrag,haltung', '1,Ja,support', '2,So,comment', '3,Nein,deny']],
  [1, ['nr,beitrag,haltung', '1,Ja,support', '', '2,So,comment', '3,Nein,deny']],
  [1, ['nr,beitrag,haltung', '', '2,So,comment', '3,Nein,deny']],
])('with no known column, the error shows row %i of %j', async (row, lines) => {
  expect(await refusal(readLines(lines))).toMatch(new RegExp(`row ${row}: .*"nr", "beitrag"`));
});

const textsOf = async (lines: string[], settings: Partial<DataSettings> = {}) => {
  const { messages } = await readUnlabelled({ ...settings, path: fileWith(lines.join('\n')) });
  return [...messages.values()].map(({ text }) => text).sort();
};

/** The two rows that the refusal names, the file, the header's row and its column of texts, and those texts. */
test.each<[number, number, string, number, string, string]>([
  [1, 3, 'text,note,note|A,a,b|comment,user,c', 1, 'text', 'A|comment'],
  [1, 3, 'id,role,post,verdict|1,mod,A,support|2,user,B,comment|3,mod,C,deny', 1, 'post', 'A|B|C'],
  [1, 2, 'nr,beitrag,art,rolle|2,So,comment,user|3,Ja,post,mod', 1, 'beitrag', 'Ja|So'],
  [1, 2, 'Message,,Annotation,|id,text,verdict,notes|1,A,x,|2,B,y,', 2, 'text', 'A|B'],
  [1, 2, 'Message,,Annotation,|nr,text,verdict,notes|1,A,x,late', 2, 'text', 'A'],
  [1, 2, 'role,msg,type|user,A,text|mod,B,text', 1, 'msg', 'A|B'],
  [1, 3, 'role,msg,type||user,A,text|mod,B,text', 1, 'msg', 'A|B'],
  [1, 3, 'beitrag|Ja|comment|Nein', 1, 'beitrag', 'Ja|Nein|comment'],
  [1, 2, 'beitrag|comment|Nein', 1, 'beitrag', 'Nein|comment'],
  [1, 3, 'art,rolle|post,mod|comment,user|note,mod', 1, 'art', 'comment|note|post'],
  [1, 5, 'nr,art,rolle||1,post,mod||2,comment,user||3,note,mod', 1, 'art', 'comment|note|post'],
  [1, 2, 'text,,|comment,user,c', 1, 'text', 'comment'],
  [2, 3, 'text,,|A,a,b|comment,user,date', 1, 'text', 'A|comment'],
  [1, 4, 'Exported,by,Ann|text,kind,role|A,post,mod|B,comment,user|C,post,mod', 2, 'text', 'A|B|C'],
  [1, 3, 'Exported by,Ann||text,note|A,x|B,y', 3, 'text', 'A|B'],
  [1, 2, 'role,kind,text,sdqc|user,message,A,comment|mod,message,B,query', 1, 'text', 'A|B'],
  [1, 2, 'kind,role,text,verdict|comment,user,A,|comment,user,B,', 1, 'text', 'A|B'],
  [1, 2, 'role,content,type|user,A,text|mod,B,text', 1, 'content', 'A|B'],
  [1, 2, 'text,kind,role,notes|A,comment,user,|B,post,mod,late', 1, 'text', 'A|B'],
])(
  'row %i or row %i could be the header of %j, until data.headerRow says',
  async (upper, lower, file, headerRow, text, texts) => {
    const lines = file.split('|');
    expect(await refusal(textsOf(lines))).toMatch(
      new RegExp(`row ${upper}: either this .* or row ${lower} .* could be the header. Set data.headerRow`),
    );
    expect(await textsOf(lines, { headerRow, columns: { text } })).toEqual(texts.split('|'));
  },
);

test.each([
  [['Exported by,Ann', 'text,label', 'A,x', 'B,y']],
  [['Date,2024-03-05', '', 'text,label', 'A,x', 'B,y']],
  [['Comment,exported,by,Ann', 'id,text,label', '1,A,x', '2,B,y']],
  [['Comment,exported,by,Ann', 'role,text,label', 'mod,A,x', 'mod,B,y']],
  [['Comment,by,Ann', 'id,text,label', '1,A,x', '2,B,y']],
  [['Type,Comment', '', 'text,label', 'A,x', 'B,y']],
  [['Fields: id, text, label', 'id,text,label', '1,A,x', '2,B,y']],
  [['Night buses, Leeds, March 2024', 'nr;text;label', '1;A;x', '2;B;y']],
  [['Column1,Column2,Column3,Column4', 'id,text,label,notes', '1,A,x,', '2,B,y,']],
  [['Night buses', 'March 2024', 'text', 'A', 'B']],
  [['Night buses,March 2024,', 'nr,comment,verdict', '1,A,x', '2,B,y']],
  [['Night buses, March 2024', 'Tweet\tStance\tTarget', 'A\tx\tt', 'B\ty\tt']],
  [['text,,label', 'A,a,x', 'B,user,comment']],
])('every row of %j is read where labels are not', async (lines) => {
  expect(await textsOf(lines)).toEqual(['A', 'B']);
});

test.each([
  [['nr,beitrag,art,', '1,Ja,link,', '2,So,text,late', '3,Nein,link,'], { 'row-above-header': 2 }],
  [['nr,beitrag,,', '1,comment,user,late', '2,Nein,,'], { 'row-above-header': 1 }],
  [['To label', '', 'text', 'A'], { 'row-above-header': 1 }],
  [['Night buses,March 2024,', 'user,comment,stance', 'u,A,x'], {}],
  [['Night buses,,', 'nr,comment,verdict', '1,A,x'], {}],
  [['', ',', 'text', 'A'], {}],
])('the rows above the header of %j that could be data are reported as %j', async (lines, repairs) => {
  expect((await readUnlabelled({ path: fileWith(lines.join('\n')) })).repairs).toEqual(repairs);
});

test('data.headerRow may be below the top 50 rows, but not below the last', async () => {
  const lines = [...Array<string>(60).fill('A note'), 'id,text', '1,A'];
  expect(await textsOf(lines, { headerRow: 61 })).toEqual(['A']);
  expect(await refusal(textsOf(lines, { headerRow: 70 }))).toContain('has no row 70');
});

test('data.headerRow counts the rows of a workbook as a spreadsheet does', async () => {
  const path = 'test/reference/tables/two-rounds.xlsx';
  const data = { path, sheet: 'Round 2' };
  expect(await readUnlabelled({ ...data, headerRow: 1 })).toEqual(await readUnlabelled(data));
  expect(await refusal(readUnlabelled({ ...data, headerRow: 2 }))).toMatch(
    /row 2: there is no column "text"/,
  );
});

test('two delimiters that give as many known names are refused, until data.delimiter says', async () => {
  const lines = ['text;notes, body', 'A, B;C'];
  expect(await refusal(textsOf(lines))).toMatch(
    /row 1: each of ",", ";" could be the delimiter. Set data.delimiter/,
  );
  expect(await textsOf(lines, { delimiter: ';' })).toEqual(['A, B']);
});

test('the refusal of a table of labels names no setting of the messages', async () => {
  const labels = fileWith('Exported by,Ann\nmessage_id,stance\n1,x');
  const said = await refusal(readLines(['id,text', '1,A'], { labels }));
  expect(said).toContain('could be the header. To mend the file, remove what is above it.');
});
