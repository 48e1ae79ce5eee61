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
    size: { trainItems: 4 },
  });
  expect(advice[0]!.message).toMatch(/"x" is on 75\.0% .* skewed.* Under 20 items have "x", "y"/);
});

test.each([
  [24_999, /little or no gain/],
  [25_000, /A gain is possible/],
  [50_000, /enough to expect a gain/],
])('with %i training items', async (items, outlook) => {
  const { splits, summary } = await readLines(THREADS);
  summary.splits.train.items = items;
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
