import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SPLITS } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { fileWith, read, REAL_DATA, refusal } from '../support/data-files.ts';

const id = (n: number) => `90071992547409${n}`;
const row = (target: number, label: number, ...context: number[]) =>
  [id(target), label, ...context.map(id)].join('\t');
const v1 = (n: number) => ({
  id_str: id(n),
  text: 'Cut…',
  extended_tweet: { full_text: `Tweet ${n} &amp; more` },
  user: { id_str: String(n % 2) },
  created_at: `Thu Mar 30 10:${n}:00 +0000 2017`,
});
const v2 = (n: number) => ({
  id: id(n),
  text: `Tweet ${n} &amp; more`,
  author_id: String(n % 2),
  created_at: `2017-03-30T10:${n}:00.000Z`,
});
const tweetsFile = (lines: object[]) =>
  fileWith(lines.map((line) => JSON.stringify(line)).join('\n'), 'tweets.jsonl');
const readRows = (rows: string[], tweets: object[]) =>
  read({ path: fileWith(rows.join('\n')), tweets: tweetsFile(tweets) });

const ROWS = [row(13, 1, 11, 10, 11, 13, 14), row(22, 0, 20, 21), row(31, 0, 30), row(41, 1, 40)];
const HELD = [10, 11, 13, 14, 20, 22, 30, 41];

test('joins ids to tweets, mends the context and counts what is missing', async () => {
  const { messages, items, repairs } = await readRows(ROWS, HELD.map(v1));
  expect([13, 22].map((n) => items.get(id(n))!.label)).toEqual(['abusive', 'not abusive']);
  expect(messages.get(id(13))).toMatchObject({
    parent: id(11),
    depth: 2,
    localId: 1,
    minutes: 3,
    text: 'Tweet 13 & more',
  });
  expect(messages.get(id(22))!.parent).toBe(id(20));
  expect(repairs).toEqual({
    'absent-message': 2,
    'absent-target': 1,
    'disordered-context': 1,
    orphan: 1,
  });
  expect(items.get(id(41))!.label).toBe('abusive');
});

test('v2 tweets and responses give what v1.1 gives', async () => {
  const [first, second, third, ...rest] = HELD.map(v2);
  const pages = [first!, { data: second }, { errors: [] }, { data: rest, includes: { tweets: [third] } }];
  const { splits, repairs } = await readRows(ROWS, HELD.map(v1));
  const paged = await readRows(ROWS.toReversed(), pages);
  expect(paged.splits).toEqual(splits);
  expect(paged.repairs).toEqual({ ...repairs, 'notice-line': 1 });
});

test('rows that share a tweet share a split, however their contexts start', async () => {
  const starts = Array.from({ length: 20 }, (_, n) => 10 + n);
  const tweets = [...starts, 30, ...starts.map((n) => n + 30)].map(v2);
  const { items, summary } = await readRows(
    starts.map((n) => row(n + 30, 0, n, 30)),
    tweets,
  );
  expect([items.size, summary.threads]).toEqual([20, 20]);
  expect(new Set(Array.from(items.values(), ({ split }) => split)).size).toBe(1);
});

test('says what is wrong with either file', async () => {
  const alone = read({ path: fileWith(ROWS[0]!, 'annotations_context_ids.tsv') });
  expect(await refusal(alone)).toMatch(/holds only ids\. Set data\.tweets/);
  expect(await refusal(readRows(ROWS, [v2(50)]))).toMatch(/holds none of the 4 target tweets/);
  expect(await refusal(readRows(ROWS, [v2(13), { id: id(11) }]))).toMatch(/tweets\.jsonl, line 2, at text/);
  expect(await refusal(readRows(['8.47394E+17\t0\t1'], []))).toMatch(/line 1: .*rounded/);
  expect(await refusal(readRows([row(13, 2, 10)], []))).toMatch(
    /line 1: expected a tweet id, the label 0 or 1/,
  );
  expect(await refusal(readRows([row(13, 0, 10), row(13, 1, 10)], []))).toMatch(/line 2: .*another label/);
});

test.skipIf(!REAL_DATA)(
  'the real ids, joined to stand-in tweets, split 70/15/15 with no tweet in two splits',
  async () => {
    const path = join(REAL_DATA!, 'context-abuse/annotations_context_ids.tsv');
    const ids = [...new Set(readFileSync(path, 'utf8').match(/\d{5,}/g))];
    const { splits, items, repairs } = await read({
      path,
      tweets: tweetsFile(ids.map((tweet) => ({ id: tweet, text: `Tweet ${tweet}` }))),
      targets: 'all',
      split: { method: 'stratified', shares: { train: 70, validation: 15, test: 15 } },
    });
    expect([items.size, repairs]).toEqual([8018, { 'disordered-context': 68 }]);
    const abusive = SPLITS.map(
      (split) => splits[split].items.filter(({ label }) => label === 'abusive').length,
    );
    expect(abusive).toEqual([560, 120, 120]);
    const texts = SPLITS.flatMap((split) => [...new Set(splits[split].messages.map(({ text }) => text))]);
    expect(new Set(texts).size).toBe(texts.length);
  },
);
