import { join } from 'node:path';
import { type DataSummary, SPLITS } from '@threadwise/contracts';
import { describe, expect, test } from 'vitest';
import { folderWith, read, REAL_DATA, refusal } from '../support/data-files.ts';

const id = (n: number) => `90071992547409${n}`;
const tweet = (n: number, user: number, answers?: number) => ({
  id: Number(id(n)),
  id_str: id(n),
  text: `Tweet ${n} &amp;lt; @user${user}`,
  user: { id_str: String(user) },
  created_at: `Fri Dec 08 20:${n}:00 +0000 2017`,
  in_reply_to_status_id_str: answers ? id(answers) : null,
});
const TRAIN = 'rumoureval-2019-training-data';
const [A, B, C] = [
  `${TRAIN}/twitter-english/e/${id(10)}`,
  'test/twitter-en/e/t',
  `${TRAIN}/reddit-dev-data/r`,
];
const FILES = {
  [`${TRAIN}/train-key.json`]: { subtaskaenglish: { [id(11)]: 'deny', [id(13)]: 'query', [id(19)]: 'deny' } },
  [`${TRAIN}/dev-key.json`]: { subtaskaenglish: { c1: 'deny', c2: 'comment' } },
  'final-eval-key.json': { subtaskaenglish: { [id(20)]: 'support', [id(21)]: 'deny', [id(22)]: 'comment' } },
  [`${A}/structure.json`]: { [id(10)]: { [id(11)]: { [id(12)]: { [id(13)]: [] } } } },
  [`${A}/source-tweet/a.json`]: tweet(10, 1, 9),
  [`${A}/replies/b.json`]: tweet(11, 2, 10),
  [`${A}/replies/c.json`]: tweet(13, 1, 12),
  [`${A}/replies/._c.json`]: 'not JSON',
  [`${A}/context/page.json`]: 'not JSON',
  [`${B}/structure.json`]: { [id(20)]: { [id(21)]: [], [id(22)]: [] } },
  [`${B}/source-tweet/a.json`]: tweet(20, 1),
  [`${B}/replies/b.json`]: tweet(21, 2, 20),
  [`${B}/replies/c.json`]: tweet(22, 1, 21),
  [`${C}/structure.json`]: { r: { c1: { c2: [] }, _: [] } },
  [`${C}/source-tweet/r.json`]: {
    data: {
      children: [{ data: { id: 'r', title: 'Title', selftext: 'Body', author: 'a', created_utc: 600 } }],
    },
  },
  [`${C}/replies/c1.json`]: { data: { id: 'c1', body: '&gt; no', author: '[deleted]', created_utc: 720 } },
  [`${C}/replies/c2.json`]: { kind: 'more', data: { id: 'c2', children: ['c2'] } },
};

test('reads the Twitter part, with an orphan under its nearest ancestor', async () => {
  const { messages, items, repairs } = await read({ path: folderWith(FILES) });
  expect(Array.from(items.values(), ({ split }) => split)).toEqual(['train', 'train', 'test', 'test']);
  expect(messages.get(id(13))).toMatchObject({
    parent: id(11),
    text: 'Tweet 13 < @USER',
    localId: 0,
    minutes: 3,
  });
  expect(messages.get(id(22))!.parent).toBe(id(20));
  expect(repairs).toEqual({
    'absent-message': 1,
    'absent-target': 1,
    'reattached-orphan': 1,
    'labelled-initial-claim': 1,
  });
});

test('restores the flattened trees', async () => {
  const { messages, repairs } = await read({ path: folderWith(FILES), trees: 'restored' });
  expect([messages.get(id(22))!.parent, repairs['restored-parent']]).toEqual([id(21), 1]);
});

test('reads the Reddit part, stubs included', async () => {
  const { splits, summary } = await read({ path: folderWith(FILES), parts: ['reddit'] });
  expect(summary.messages).toBe(3);
  expect(splits.validation.messages.map(({ text, localId, minutes }) => [text, localId, minutes])).toEqual([
    ['Title\nBody', 0, 0],
    ['> no', 1, 2],
    ['', 2, 2],
  ]);
});

test('a subset narrows the test items, and leaves the other splits as they are', async () => {
  const settings = {
    path: folderWith(FILES),
    parts: ['twitter' as const, 'reddit' as const],
    targets: 'all' as const,
  };
  const [all, replies] = [await read(settings), await read({ ...settings, subset: 'twitter-replies' })];
  expect(all.splits.test.items).toHaveLength(3);
  expect(replies.splits.test.items.map((item) => item.id).sort()).toEqual([id(21), id(22)]);
  expect({ ...replies.splits, test: null }).toEqual({ ...all.splits, test: null });
  expect(await refusal(read({ ...settings, subset: 'reddit' }))).toMatch(/"shared-task".* "twitter-replies"/);
});

test('names a missing key file and a damaged tweet', async () => {
  const keyless = Object.fromEntries(
    Object.entries(FILES).filter(([name]) => name !== 'final-eval-key.json'),
  );
  expect(await refusal(read({ path: folderWith(keyless) }))).toMatch(/holds no final-eval-key\.json/);
  const damaged = folderWith({ ...FILES, [`${A}/replies/b.json`]: { ...tweet(11, 2), created_at: 'soon' } });
  expect(await refusal(read({ path: damaged }))).toMatch(/b\.json, at created_at/);
});

describe.skipIf(!REAL_DATA)('the real corpus', () => {
  const path = join(REAL_DATA ?? '', 'rumoureval2019');
  const each = <T>(summary: DataSummary, of: (split: DataSummary['splits']['test']) => T) =>
    SPLITS.map((split) => of(summary.splits[split]));

  test('has the published Twitter counts', async () => {
    const { summary } = await read({ path });
    expect(each(summary, ({ items }) => items)).toEqual([4222, 1021, 1010]);
    // comment, deny, query, support
    expect(each(summary, ({ labels }) => labels.map(({ items }) => items))).toEqual([
      [2896, 335, 358, 633],
      [778, 69, 106, 68],
      [771, 92, 56, 91],
    ]);
    expect(summary.splits.test.chainLengths).toEqual([{ claims: 2, items: 1010 }]);

    const all = await read({ path, targets: 'all', trees: 'restored' });
    expect(each(all.summary, ({ threads }) => threads)).toEqual([297, 28, 56]);
    expect(each(all.summary, ({ items }) => items)).toEqual([4519, 1049, 1066]);
    expect(all.repairs).toEqual({ 'absent-message': 347, 'restored-parent': 126, 'reattached-orphan': 2 });
  });

  test('has the published Reddit counts', async () => {
    const { summary } = await read({ path, parts: ['reddit'], targets: 'all' });
    expect(each(summary, ({ threads }) => threads)).toEqual([30, 10, 25]);
    expect(each(summary, ({ items }) => items)).toEqual([698, 436, 761]);
  });

  test.each([
    ['shared-task', 1827],
    ['twitter-replies', 1010],
  ])('has in the subset %s %i test items', async (subset, count) => {
    const { summary } = await read({ path, parts: ['twitter', 'reddit'], targets: 'all', subset });
    expect(each(summary, ({ items }) => items)).toEqual([5217, 1485, count]);
  });

  test("is split anew close to the paper's Table 9", async () => {
    const shares = { train: 3957, validation: 689, test: 595 };
    const { summary } = await read({
      path,
      split: { method: 'stratified', pool: ['train', 'validation'], shares, seed: 35 },
    });
    const table9 = {
      train: [69.9, 7.6, 8.6, 13.9],
      validation: [70.4, 8.7, 8.9, 12.0],
      test: [70.7, 7.1, 10.9, 11.3],
    };
    for (const split of SPLITS) {
      const { items, labels, chainLengths } = summary.splits[split];
      expect(Math.abs(items - shares[split])).toBeLessThan(10);
      expect(Math.abs(1 - chainLengths[0]!.items / items - 0.375)).toBeLessThan(0.01);
      for (const [index, label] of labels.entries()) {
        expect(Math.abs((100 * label.items) / items - table9[split][index]!)).toBeLessThan(2.5);
      }
    }
  });
});
