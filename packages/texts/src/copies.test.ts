import { expect, test } from 'vitest';
import { findCopies } from './copies.ts';

const ORIGINAL = "The council won't fund the night buses that our town needs.";

function copies(text: string, original = ORIGINAL): boolean {
  return findCopies([[text]], [original])[0]![0]!;
}

test.each([
  ORIGINAL,
  'THE COUNCIL WON’T FUND THE NIGHT BUSES, THAT OUR TOWN NEEDS!!! 😡',
  `RT @USER: ${ORIGINAL} HTTPURL`,
  `${ORIGINAL} #1234`,
  `${ORIGINAL} So very true`,
  "The council won't fund the late buses that our town needs.",
  "The council won't fund the night buses that our…",
])('%s is a copy', (text) => {
  expect(copies(text)).toBe(true);
});

test.each([
  "The council won't fund the new library.",
  "Our town needs the night buses that the council won't fund.",
  "The mayor won't pay for the night buses that our town wants.",
])('%s is no copy', (text) => {
  expect(copies(text)).toBe(false);
});

test.each([
  'yes',
  'I agree with you',
  '@USER @USER thank you very much HTTPURL 100',
  '[deleted]',
  '',
  'ありがとうございます',
  '我同意你',
])('the stock reply "%s" does not copy itself', (text) => {
  expect(copies(text, text)).toBe(false);
});

test('a passage with other words around it is a copy, and so is a short text of rarer words', () => {
  const passage = 'night buses would run empty on most weekdays';
  expect(copies(`${passage} says everyone`, `${passage} by far`)).toBe(true);
  expect(copies('cheap pills shipped overnight', 'Cheap pills shipped overnight!')).toBe(true);
});

test('a text without spaces is compared by its characters', () => {
  const original = '市议会不愿意资助我们镇上需要的夜间公交车';
  expect(
    [`${original}啊`, '市议会今天讨论了新图书馆的开放时间问题'].map((text) => copies(text, original)),
  ).toEqual([true, false]);
});

test('among thousands of texts from a small vocabulary, just the edited copies are found', () => {
  let state = 1;
  const word = () => `w${(state = (state * 48271) % 2147483647) % 40}`;
  const texts = (count: number) => Array.from({ length: count }, () => Array.from({ length: 12 }, word));
  const originals = texts(5000);
  const edited = originals.slice(0, 1000).map((words, i) => words.with(i % 12, 'other'));
  const joined = (list: string[][]) => list.map((words) => words.join(' '));
  const found = findCopies([joined(edited), joined(texts(1000))], joined(originals));
  expect(found.map((list) => list.filter(Boolean).length)).toEqual([1000, 0]);
});
