import { expect, test } from 'vitest';
import { needsMultilingual } from './language.ts';

const ENGLISH = [
  'I do not think that is true, and the council has said so.',
  '@USER where did you read that? HTTPURL',
  'anyone got wheat?',
  'lol no',
];
const GERMAN = [
  'Ich glaube nicht, dass das stimmt, und der Rat hat es auch gesagt.',
  '@USER wo hast du das gelesen? HTTPURL',
  'nein',
];
const CHINESE = ['我不认为这是真的，市议会也这么说。', '你在哪里看到的？'];
const many = (texts: string[], count: number) =>
  Array.from({ length: count }, (_, i) => texts[i % texts.length]!);

test.each([
  ['English', many(ENGLISH, 1000), false],
  ['English with a little German', [...many(ENGLISH, 900), ...many(GERMAN, 100)], false],
  ['German', many(GERMAN, 1000), true],
  ['mostly German', [...many(ENGLISH, 300), ...many(GERMAN, 700)], true],
  ['mostly German, in turn with English', many([...GERMAN, ...GERMAN, ENGLISH[0]!, ENGLISH[3]!], 1000), true],
  ['Chinese', many(CHINESE, 1000), true],
  ['some Chinese, in turn with English', many([...ENGLISH, ...CHINESE], 1000), true],
  ['forty German messages', many(GERMAN, 40), true],
  ['no text', [], false],
])('%s', (_, texts, expected) => {
  expect(needsMultilingual(texts)).toBe(expected);
});
