import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { type Claim, DEMO_DEBATES, generateDebates } from './debates.ts';
import { VOCABULARY } from './sentences.ts';
import { writeDebatesCsv, writeDebatesSdk } from './write.ts';

const replies = (planted: boolean) =>
  generateDebates({ threads: 2000, seed: 3, planted })
    .flat()
    .filter(({ parent }) => parent);
const supportShare = (claims: Claim[]) =>
  claims.filter(({ label }) => label === 'support').length / claims.length;
const answersSelf = ({ author, parent }: Claim) => author === parent!.author;
const comesSoon = ({ time, parent }: Claim) => time - parent!.time < 2 * 3_600_000;

test("the committed demo data is the generator's output", async () => {
  const path = join(scratchFolder(), 'demo.csv');
  await writeDebatesCsv(path, generateDebates(DEMO_DEBATES));
  expect(readFileSync(path, 'utf8')).toBe(readFileSync('pipelines/data/demo.csv', 'utf8'));
});

test('a seed fixes the debates, and more threads leave the earlier ones', () => {
  const debates = generateDebates({ threads: 5, seed: 1, planted: true });
  expect(generateDebates({ threads: 9, seed: 1, planted: true }).slice(0, 5)).toEqual(debates);
  expect(generateDebates({ threads: 5, seed: 2, planted: true })).not.toEqual(debates);
});

test('when planted, who replies tells more than the text', () => {
  const claims = replies(true);
  expect(supportShare(claims.filter(answersSelf))).toBeCloseTo(0.95, 1);
  expect(supportShare(claims.filter((claim) => !answersSelf(claim)))).toBeCloseTo(0.07, 1);
  const cued = claims.filter(({ text }) => /\b(?:Yes|Indeed|Exactly|Agreed),/.test(text));
  expect(supportShare(cued)).toBeCloseTo(0.9, 1);
  expect(cued.length / claims.length).toBeCloseTo(0.3, 1);
});

test('unplanted, authors and times tell nothing', () => {
  const claims = replies(false);
  for (const feature of [answersSelf, comesSoon]) {
    expect(supportShare(claims.filter(feature))).toBeCloseTo(0.5, 1);
    expect(supportShare(claims.filter((claim) => !feature(claim)))).toBeCloseTo(0.5, 1);
  }
});

test('initial claims are distinct, and the vocabulary is exactly the words used', () => {
  const debates = generateDebates({ threads: 3000, seed: 4, planted: true });
  expect(new Set(debates.map(([root]) => root!.text)).size).toBe(3000);
  const words = debates.flat().flatMap(({ text }) => text.toLowerCase().split(/@\w+|[ ,.]/));
  expect([...new Set(words)].filter(Boolean).sort()).toEqual(VOCABULARY);
});

test('the SDK layout has a chain for each leaf, within the depth asked for', async () => {
  const folder = scratchFolder();
  const debates = generateDebates({
    threads: 10,
    seed: 5,
    planted: true,
    replies: 60,
    maxDepth: 6,
    sentences: 3,
  });
  await writeDebatesSdk(folder, debates);
  const file = JSON.parse(readFileSync(join(folder, 'test_sdk.json'), 'utf8')) as {
    dialogue: string[][];
    time: number[][];
    target_label: number[];
  };
  const debate = debates[2]!;
  const leaves = debate.filter((claim) => debate.every(({ parent }) => parent !== claim));
  expect(file.dialogue.map((chain) => [chain[0], chain.at(-1)])).toEqual(
    leaves.map(({ text }) => [debate[0]!.text, text]),
  );
  expect(file.time.map((chain) => chain.at(-1))).toEqual(leaves.map(({ time }) => time - debate[0]!.time));
  expect(file.target_label).toEqual(leaves.map(({ label }) => Number(label === 'support')));
  expect(Math.max(...file.dialogue.map(({ length }) => length))).toBe(7);
  expect(leaves[0]!.text.match(/\./g)).toHaveLength(3);
});
