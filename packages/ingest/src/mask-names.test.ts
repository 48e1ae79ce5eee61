import { expect, test } from 'vitest';
import { threadsOf } from './index.ts';
import { readLines } from './test-data.ts';

function masked(text: string, ...authors: string[]): string {
  const replies = authors.map((author, i) => ({ id: `r${i}`, parent_id: 'q', author, text: 'Reply' }));
  return threadsOf([{ id: 'q', text }, ...replies], { maskNames: true }).forest.messages[0]!.text;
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
  expect(masked(text, ...authors)).toBe(expected);
});

test("only a thread's own authors are masked, and only when asked", async () => {
  const lines = ['id,parent_id,author,text,label', '1,,oak,Hello,', '2,1,elm,oak ash,x', '3,,ash,Other,'];
  expect((await readLines(lines, { maskNames: true })).messages.get('2')!.text).toBe('@USER ash');
  expect((await readLines(lines)).messages.get('2')!.text).toBe('oak ash');
});
