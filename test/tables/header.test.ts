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

test('a header whose names repeat keeps its rows', async () => {
  const { messages } = await readUnlabelled({ path: fileWith('text,note,note\nA,a,b\ncomment,user,c\n') });
  expect([...messages.values()].map(({ text }) => text).sort()).toEqual(['A', 'comment']);
});

test.each([
  [1, 2, ['Comment,exported,by,Ann', 'id,text,label', '1,A,x']],
  [1, 2, ['Comment,exported,by,Ann', 'role,text,label', 'mod,A,x']],
  [1, 2, ['Comment,by,Ann', 'id,text,label', '1,A,x']],
  [1, 3, ['Type,Comment', '', 'text,label', 'A,x']],
  [1, 2, ['Fields: id, text, label', 'id,text,label', '1,A,x']],
  [3, 1, ['id,role,post,verdict', '1,mod,A,support', '2,user,B,comment', '3,mod,C,deny']],
  [2, 1, ['nr,beitrag,art,rolle', '2,So,comment,user', '3,Ja,post,mod']],
  [1, 2, ['Message,,Annotation,', 'id,text,verdict,notes', '1,A,x,', '2,B,y,']],
  [1, 2, ['Message,,Annotation,', 'nr,text,verdict,notes', '1,A,x,late']],
  [2, 1, ['role,msg,type', 'user,A,text', 'mod,B,text']],
  [3, 1, ['beitrag', 'Ja', 'comment', 'Nein']],
  [5, 1, ['nr,art,rolle', '', '1,post,mod', '', '2,comment,user', '', '3,post,mod']],
  [2, 1, ['text,,', 'comment,user,c']],
  [3, 1, ['text,,', 'A,a,b', 'comment,user,date']],
  [4, 2, ['Exported,by,Ann', 'text,kind,role', 'A,post,mod', 'B,comment,user', 'C,post,mod']],
])('row %i or row %i could be the header of %j, which is refused', async (one, other, lines) => {
  const said = await refusal(readUnlabelled({ path: fileWith(lines.join('\n')) }));
  expect(said).toMatch(new RegExp(`row ${one}: either this or .*, row ${other} could be the header`));
});

test.each([
  [['Exported by,Ann', 'text,label', 'A,x', 'B,y']],
  [['Date,2024-03-05', '', 'text,label', 'A,x', 'B,y']],
  [['Exported by,Ann', '', 'text,note', 'A,x', 'B,y']],
  [['role,kind,text,sdqc', 'user,message,A,comment', 'mod,message,B,query']],
  [['Night buses, Leeds, March 2024', 'nr;text;label', '1;A;x', '2;B;y']],
  [['Column1,Column2,Column3,Column4', 'id,text,label,notes', '1,A,x,', '2,B,y,']],
  [['Night buses', 'March 2024', 'text', 'A', 'B']],
  [['Night buses,March 2024,', 'nr,comment,verdict', '1,A,x', '2,B,y']],
  [['Night buses, March 2024', 'Tweet\tStance\tTarget', 'A\tx\tt', 'B\ty\tt']],
  [['kind,role,text,verdict', 'comment,user,A,', 'comment,user,B,']],
  [['role,content,type', 'user,A,text', 'mod,B,text']],
  [['text,,label', 'A,a,x', 'B,user,comment']],
  [['text,kind,role,notes', 'A,comment,user,', 'B,post,mod,late']],
])('every row of %j is read where labels are not', async (lines) => {
  const { messages } = await readUnlabelled({ path: fileWith(lines.join('\n')) });
  expect([...messages.values()].map(({ text }) => text).sort()).toEqual(['A', 'B']);
});

test.each([
  [['beitrag', 'comment', 'Nein'], { 'row-above-header': 1 }],
  [['art,rolle', 'post,mod', 'comment,user', 'post,mod'], { 'row-above-header': 2 }],
  [['role,msg,type', '', 'user,A,text', 'mod,B,text'], { 'row-above-header': 1 }],
  [['nr,beitrag,art,', '1,Ja,link,', '2,So,text,late', '3,Nein,link,'], { 'row-above-header': 2 }],
  [['nr,beitrag,,', '1,comment,user,late', '2,Nein,,'], { 'row-above-header': 1 }],
  [['Night buses,March 2024,', 'user,comment,stance', 'u,A,x'], {}],
  [['Night buses,,', 'nr,comment,verdict', '1,A,x'], {}],
  [['To label', '', 'text', 'A'], {}],
  [['', ',', 'text', 'A'], {}],
])('the rows above the header of %j that could be data are reported as %j', async (lines, repairs) => {
  expect((await readUnlabelled({ path: fileWith(lines.join('\n')) })).repairs).toEqual(repairs);
});

test('a title that hides the header is named as a cause', async () => {
  expect(await refusal(readLines(['Exported by,Ann', 'text,note', 'A,b']))).toMatch(
    /row 1: .*Remove any title/,
  );
});
