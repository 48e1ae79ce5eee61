import { expect, test } from 'vitest';
import { withReadTexts } from './model-rows.ts';

const unknown = { thread: 'a', localId: null, minutes: null, turns: null, users: null, meta: null };
const messages = Array.from('abcde', (id, depth) => ({
  ...unknown,
  id,
  parent: 'abcde'[depth - 1] ?? null,
  depth,
  text: id,
}));

test.each([
  ['single', 'e'],
  ['pair', 'de'],
  ['near', 'cde'],
  ['pair+initial', 'ade'],
  ['tc+u', 'abcde'],
])('of a chain of five, %s tokenises %s', (input, texts) => {
  const forest = withReadTexts({ messages, items: [{ id: 'e', message: 'e', label: '' }] }, input);
  expect(forest.messages.map(({ text }) => text).join('')).toBe(texts);
});
