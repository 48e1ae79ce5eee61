import { join } from 'node:path';
import { classCounts, splitProblems } from '@threadwise/ingest';
import { describe, expect, test } from 'vitest';
import { fileWith, read, REAL_DATA, refusal } from '../support/data-files.ts';

const HEADER =
  'SND_studie,Utterance ID No,Utterance,Stance category,second stance category,third,fourth,fifth,,';
const ROWS = [
  '1,1,It may rain.,uncertainty,prediction,,,,mean,21.1',
  '1,2,It may rain.,prediction,hypotheticallity,,,,,',
  '1,3,"Yes, but no.",Agreement/disagreement ,concession/contrarines,,,source of knowledge,,',
  '1,4,Not yet labelled.,,,,,,,',
];
const corpusOf = (lines: string[]) => ({ path: fileWith(lines.join('\n'), 'brexit_blog_corpus.csv') });

test('five columns make a set, with misspellings corrected and equal texts merged', async () => {
  const { summary, items, repairs } = await read(corpusOf([HEADER, ...ROWS]));
  expect(summary).toMatchObject({ layout: 'brexit', labelling: { task: 'multilabel' }, features: [] });
  expect(Object.fromEntries([...items].map(([id, { label }]) => [id, JSON.parse(label)]))).toEqual({
    1: ['hypotheticality', 'prediction', 'uncertainty'],
    3: ['agreement-disagreement', 'contrariety', 'source-of-knowledge'],
  });
  expect(repairs).toEqual({ 'misspelt-label': 2, 'repeated-text': 1, 'conflicting-text': 1 });
  expect((await read(corpusOf([HEADER, ...ROWS.toReversed()]))).items).toEqual(items);
});

test.each([
  [[HEADER.replace('third', 'other'), ...ROWS], /no column "third".*data\.format: table/],
  [[HEADER, '1,,Text,certainty,,,,,,'], /2: the Utterance ID No is blank/],
  [[HEADER], /no rows/],
])('a damaged corpus is refused: %#', async (lines, cause) => {
  expect(await refusal(read(corpusOf(lines)))).toMatch(cause);
});

describe.skipIf(!REAL_DATA)('the real corpus', () => {
  const split = { method: 'stratified', shares: { train: 80, validation: 0, test: 20 } } as const;
  const real = (type: string) => read({ path: join(REAL_DATA!, `brexit/brexit_blog_corpus.${type}`), split });

  test('has 1,239 texts and ten stances, as xlsx and as CSV', async () => {
    const { splits, summary, items, repairs } = await real('xlsx');
    expect((await real('csv')).splits).toEqual(splits);
    expect(items.size).toBe(1239);
    expect(repairs).toEqual({ 'misspelt-label': 3, 'repeated-text': 443, 'conflicting-text': 7 });
    expect(classCounts(summary.labelling, summary.splits.test.labels).size).toBe(10);
    expect(Math.abs(summary.splits.test.items - 248)).toBeLessThan(10);
    expect(splitProblems(summary, ['train', 'test'])).toEqual([]);
  });
});
