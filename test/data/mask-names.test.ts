import { threadsOf } from '@threadwise/ingest';
import { expect, test } from 'vitest';
import { readLines } from '../support/data-files.ts';

function masked(text: string, authors: string[], maskNames?: boolean): string {
  const replies = authors.map((author, i) => ({ id: `r${i}`, parent_id: 'q', author, text: 'Reply' }));
  return threadsOf([{ id: 'q', text }, ...replies], { maskNames }).forest.messages[0]!.text;
}

test.each([
  ["No, OAK_TREE: oak_tree's idea", ['oak_tree'], "No, @USER: @USER's idea"],
  ['oak\\_tree, not oak_trees or tree', ['u/oak_tree'], '@USER, not oak_trees or tree'],
  ['Red Fox and red, not fox', ['Red', 'red.fox'], '@USER and @USER, not fox'],
  ['Merci Étoile', ['E\u0301toile'], 'Merci @USER'],
  ['山猫さんの山', ['山猫'], '@USERさんの山'],
  ['@user at www.example.org, user', ['user'], '@USER at HTTPURL, @USER'],
  ['al paid 1200 for deleted posts', ['al', '1200', '[deleted]'], 'al paid 1200 for deleted posts'],
  ['a+b (any)', ['.*', '(any)'], 'a+b (@USER)'],
])('%j by %j', (text, authors, expected) => {
  expect(masked(text, authors, true)).toBe(expected);
});

test.each([
  ['Kit Marsh, kit_marsh, KITMARSH and kit marsh', ['KitMarsh'], '@USER, @USER, @USER and @USER'],
  ['@Kit Marsh said so to @kit, Marsh', ['Kit Marsh'], '@USER said so to @USER, Marsh'],
  ['thanks@KitMarsh, KitMarsh#0420', ['KitMarsh'], 'thanks@USER, @USER'],
  ['Kit<b>Marsh</b> _KitMarsh_ &#75;itMarsh', ['KitMarsh'], '@USER</b> _@USER_ @USER'],
  ['No. -- Kit Marsh 2021-05-02 08:15', ['KitMarsh'], 'No. -- @USER'],
  ['kitmarsh.blog and kitmarsh@example.org', ['KitMarsh'], 'HTTPURL and @USER'],
  ['Bring a kit. Marsh is wet', ['KitMarsh'], 'Bring a kit. Marsh is wet'],
  ['Will you? I will, in hope', ['Will', 'hope'], 'Will you? I will, in hope'],
  ['Badger saw a badger', ['badger'], '@USER saw a badger'],
  ['the truth is, The Truth lies', ['TheTruth'], 'the truth is, @USER lies'],
  ['ΝΙΚΟΣ, Νικος', ['νικος'], '@USER, @USER'],
])('by default, %j by %j', (text, authors, expected) => {
  expect(masked(text, authors)).toBe(expected);
  expect(masked(expected, authors)).toBe(expected);
});

test.each([
  [undefined, '@USER will zora'],
  [true, '@USER @USER zora'],
  [false, 'ilka will zora'],
])("with maskNames %s, only a thread's own authors are masked", async (maskNames, expected) => {
  const lines = [
    'id,parent_id,author,text,label',
    '1,,ilka,Hello,',
    '2,1,will,ilka will zora,x',
    '3,,zora,Other,',
  ];
  expect((await readLines(lines, { maskNames })).messages.get('2')!.text).toBe(expected);
});

test('a name is masked in every piece of its conversation', () => {
  const pieces = [
    { id: '1', parent_id: 'gone', author: 'ilka', text: 'Hello' },
    { id: '2', parent_id: 'gone', author: 'zora', text: 'No, Ilka' },
  ];
  expect(threadsOf(pieces, { targets: 'all' }).forest.messages.at(-1)!.text).toBe('No, @USER');
});

test('a column of names is read beside a column of ids', async () => {
  const lines = ['id,parent_id,author_id,username,text,label', '1,,7,ilka,Hello,', '2,1,8,zora,No Ilka,x'];
  expect((await readLines(lines)).messages.get('2')!.text).toBe('No @USER');
});
