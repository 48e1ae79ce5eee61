import { advise } from '@threadwise/ingest';
import { expect, test } from 'vitest';
import { readLines } from '../support/data-files.ts';

const THREADS = [
  'id,parent_id,author,text,label,split',
  'q,,a,Claim,,train',
  '1,q,b,The very same five words,x,train',
  '2,1,a,Back again,x,train',
  '3,2,a,[deleted],x,train',
  '4,q,c,Other,y,train',
  'r,,a,Second claim,,test',
  '5,r,b,the very same  FIVE words,x,test',
  '6,r,b,[deleted],y,test',
  '7,r,b,Something new,x,test',
];

test('the figures of a small forest, counted by hand', async () => {
  const { splits, summary } = await readLines(THREADS);
  const advice = advise(splits, summary);
  expect(Object.fromEntries(advice.map(({ topic, figures }) => [topic, figures]))).toEqual({
    balance: { commonestShare: 3 / 4, rarestShare: 1 / 4 },
    depth: { medianClaims: 2, mostClaims: 4, beyondPairShare: 2 / 7 },
    'complex-chains': { complexShare: 2 / 7 },
    'repeated-texts': { repeated: 1, inTrainingThread: 0, heldOut: 3 },
    size: { trainItems: 4, testItems: 3 },
  });
  expect(advice[0]!.message).toMatch(/"x" is on 75\.0% .* skewed.* Under 20 items have "x", "y"/);
});

test.each([
  [999, 100, /few for fine-tuning.* under about 11 points/],
  [3000, 1000, /^Training has 3000 items\. With 1000 test items .* under about 4 points/],
  [3000, 0, /^Training has 3000 items\.$/],
])('with %i training and %i test items', async (train, test, outlook) => {
  const { splits, summary } = await readLines(THREADS);
  summary.splits.train.items = train;
  summary.splits.test.items = test;
  expect(advise(splits, summary).at(-1)!.message).toMatch(outlook);
});

test('label sets without threads get no advice on context', async () => {
  const rows = ['A,a|b,train', 'B,a,train', 'C,b,train', 'D,a,test', 'E,a|b|c,test'];
  const { splits, summary } = await readLines(['text,label,split', ...rows], { labelSeparator: '|' });
  expect(advise(splits, summary)).toMatchObject([
    { topic: 'balance', figures: { commonestShare: 2 / 3 } },
    { topic: 'label-sets', figures: { sets: 3, labelsPerItem: 4 / 3, unseenTestItems: 1 } },
    { topic: 'repeated-texts', figures: { repeated: 0 } },
  ]);
});
