import { expect, test } from 'vitest';
import { fileWith, read, refusal } from '../support/data-files.ts';

const tweet = (
  tweet_id: string | number,
  votes: string[],
  tweet_text: string | null = `Text &gt; ${tweet_id}`,
) => ({
  tweet_id,
  tweet_text,
  annotations: votes.map((annotation, i) => ({ annotator: `annotator0${i}`, annotation })),
});
const readDomain = (Tweets: object[], subset = 'MeToo') => {
  const domains = [
    { Corpus: 'Sandy', Tweets: [tweet('9', ['care'])] },
    { Corpus: 'MeToo', Tweets },
  ];
  return read({ path: fileWith(JSON.stringify(domains), 'MFTC_V3_Text.json'), subset });
};

test('a label needs the votes of half of the annotators', async () => {
  const { summary, items, messages, repairs } = await readDomain([
    tweet('900000000000000001', ['care,harm', 'harm', 'loyalty, care', 'non-moral']),
    tweet(2, ['purity,purity', 'fairness', 'fairness,nh']),
    tweet('3', ['non-moral', 'non-moral', 'care']),
    tweet('4', []),
    tweet('5', ['care'], 'no tweet text available'),
  ]);
  expect(summary).toMatchObject({ layout: 'mftc', labelling: { task: 'multilabel' } });
  expect(new Map([...items].map(([id, { label }]) => [id, label]))).toEqual(
    new Map([
      ['900000000000000001', '["care","harm"]'],
      ['2', '["fairness"]'],
    ]),
  );
  expect(messages.get('2')!.text).toBe('Text > 2');
  expect(repairs).toEqual({ 'absent-target': 1, 'no-majority': 2, 'unknown-vote': 1 });
});

test.each([
  [[tweet('1', ['care'], null)], 'MeToo', /holds no tweet_text/],
  [[tweet(2 ** 60, ['care'])], 'MeToo', /at \[1\]\.Tweets\[0\]\.tweet_id/],
  [[], 'BLM', /no subset "BLM".*"MeToo", "Sandy"/],
])('a file without texts, exact ids or the domain is refused: %#', async (tweets, subset, cause) => {
  expect(await refusal(readDomain(tweets, subset))).toMatch(cause);
});
