import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { fileWith, folderWith, jsonLines, read, readUnlabelled, refusal } from '../support/data-files.ts';

const IDS = ['1230000000000000001', '1230000000000000003', '1230000000000000005'];
const TEXTS = ['Tea &amp; cake', '@tea_fan no', 'Why not, Cake Critic?'];
const USERS = [
  { id: '11', username: 'tea_fan', name: 'Tea Fan' },
  { id: '22', username: 'critic22', name: 'Cake Critic' },
];
const V1 = IDS.map((id_str, i) => ({
  id_str,
  text: 'Cut short…',
  extended_tweet: { full_text: TEXTS[i] },
  created_at: `Mon Mar 04 15:0${i}:00 +0000 2024`,
  user: { id_str: USERS[i % 2]!.id, screen_name: USERS[i % 2]!.username, name: USERS[i % 2]!.name },
  in_reply_to_status_id_str: IDS[i - 1] ?? null,
}));
const V2 = IDS.map((id, i) => ({
  id,
  text: TEXTS[i],
  created_at: `2024-03-04T15:0${i}:00.000Z`,
  author_id: USERS[i % 2]!.id,
  conversation_id: IDS[0],
  referenced_tweets: [
    { type: 'quoted', id: '7' },
    ...(i > 0 ? [{ type: 'replied_to', id: IDS[i - 1] }] : []),
  ],
}));
const FLAT = V2.map((tweet, i) => ({ ...tweet, author: USERS[i % 2] }));

test.each([
  ['v1.1', jsonLines([...V1, { delete: { status: { id_str: '7' } } }])],
  ['v1.1 with ids as numbers', jsonLines(V1).replace(/id_str":"(\d+)"/g, 'id":$1')],
  [
    'v2 responses',
    jsonLines([
      { data: V2.slice(1), includes: { tweets: V2.slice(0, 2), users: USERS } },
      { meta: { result_count: 0 } },
    ]),
  ],
  [
    'flattened v2',
    jsonLines([FLAT[2]!, { ...FLAT[1], referenced_tweets: [{ ...FLAT[0], type: 'replied_to' }] }]),
  ],
])('%s gives the thread', async (_, lines) => {
  const { messages } = await readUnlabelled({ path: fileWith(lines, 'tweets.jsonl'), maskNames: true });
  expect([...messages.values()]).toMatchObject([
    { id: IDS[0], parent: null, text: 'Tea & cake', minutes: 0, localId: 0 },
    { id: IDS[1], parent: IDS[0], text: '@USER no', minutes: 1, localId: 1 },
    { id: IDS[2], parent: IDS[1], text: 'Why not, @USER?', minutes: 2, localId: 0 },
  ]);
});

test('labels come from a key of the tweets or from a table, and notices are counted', async () => {
  const marked = V2.map((tweet, i) => ({ ...tweet, stance: [null, 'deny', 'query'][i] }));
  const path = folderWith({
    'a.jsonl': jsonLines(marked.slice(1)),
    'b.jsonl': jsonLines([marked[0]!, { limit: {} }]),
  });
  const { items, repairs } = await read({ path, labelKey: 'stance' });
  expect([...items.values()]).toMatchObject([{ label: 'deny' }, { label: 'query' }]);
  expect(repairs).toEqual({ 'notice-line': 1 });
  const labels = fileWith(`tweet_id,label\n${IDS[1]!},deny\n${IDS[2]!},query`);
  expect((await read({ path, labels })).items).toEqual(items);
});

test('a table with some of the keys of a tweet stays a table', async () => {
  const rows = [{ id: '1', conversation_id: '1', author_id: 'a', text: 'See "id_str": here', label: 'x' }];
  const formatOf = async (content: string) =>
    (await locateData({ path: fileWith(content, 'x.jsonl') })).settings.format;
  expect(await formatOf(jsonLines(rows))).toBe('table');
  expect(await formatOf(JSON.stringify({ data: rows }))).toBe('table');
  expect(await formatOf(jsonLines([{ ...rows[0], parent_id: null, raw: V1[0] }]))).toBe('table');
});

test.each([
  [{ id: '1.23e+18', text: 'Rounded' }, /line 2, at id: Expected a tweet id with all its digits/],
  [{ id: '5', text: 'Text', created_at: 'noon' }, /line 2, at created_at: /],
  [{ words: 'No tweet' }, /line 2, at id: /],
])('the line %j is refused by its place', async (line, cause) => {
  expect(await refusal(readUnlabelled({ path: fileWith(jsonLines([V1[0]!, line]), 'x.jsonl') }))).toMatch(
    cause,
  );
});

test('tweets to which a tool has added an empty parent keep their reply links', async () => {
  const tweets = [
    { id: '1', text: 'A', parent: null },
    { id: '2', text: 'B', parent: null, referenced_tweets: [{ type: 'replied_to', id: '1' }] },
  ];
  const path = fileWith(jsonLines(tweets), 'tweets.jsonl');
  expect(await refusal(readUnlabelled({ path }))).toMatch(/also "parent".*Set data.format/);
  const { messages } = await readUnlabelled({ path, format: 'twitter' });
  expect(messages.get('2')!.parent).toBe('1');
});

/** A long root, and then a tweet with these members. */
function afterLongRoot(id: string, members: string) {
  const root = { id, text: 'A', reply_to: null, edit_history_tweet_ids: [id], notes: 'x'.repeat(300_000) };
  const path = fileWith(`${JSON.stringify(root)}\n{ "id": "2", "text": "B", ${members} }`, 'tweets.jsonl');
  return readUnlabelled({ path, format: 'twitter' });
}

test.each([
  [`"reply_to": "${IDS[0]}"`, IDS[0]!],
  [`"parent_id": ${IDS[0]}`, IDS[0]!],
  ['"replyTo": 7', '7'],
  ['"reply_to": 7.0', '7'],
  ['"reply_to": " 7 ", "referenced_tweets": []', '7'],
])('a parent that a tool has added as %s is kept, however late the first comes', async (members, id) => {
  expect((await afterLongRoot(id, members)).messages.get('2')!.parent).toBe(id);
});

test('such a parent is refused if it has lost digits, and makes no reply of a quote', async () => {
  expect(await refusal(afterLongRoot('7', '"reply_to": 1.23e+18'))).toMatch(/line 2: .*1\.23e\+18/);
  for (const quote of ['"referenced_tweets": [{ "type": "quoted", "id": "7" }]', '"is_quote_status": true']) {
    expect((await afterLongRoot('7', `"parent": "7", ${quote}`)).messages.get('2')!.parent).toBeNull();
  }
});

test("with an id under a table's name for the parent it is a table, and with no id there data.format must say", async () => {
  for (const key of ['parent_id', 'reply_to', 'replyTo', 'Parent ID']) {
    const path = fileWith(jsonLines([{ id: '2', id_str: '2', [key]: '1', text: 'A' }]), 'tweets.jsonl');
    expect((await locateData({ path })).settings.format, key).toBe('table');
  }
  const roots = fileWith(jsonLines([{ id: '1', id_str: '1', reply_to: null, text: 'A' }]), 'tweets.jsonl');
  expect(await refusal(locateData({ path: roots }))).toContain('Set data.format');
  expect([...(await readUnlabelled({ path: roots, format: 'table' })).messages.keys()]).toEqual(['1']);
  const nested = fileWith(
    jsonLines([
      { ...V1[0], parent: null },
      { ...V1[1], parent: V1[0] },
    ]),
    'tweets.jsonl',
  );
  expect(await refusal(locateData({ path: nested }))).toContain('Set data.format');
  expect((await readUnlabelled({ path: nested, format: 'twitter' })).messages.get(IDS[1]!)!.parent).toBe(
    IDS[0],
  );
});

test('beside a table of labels, those of the export are not read', async () => {
  const path = fileWith(jsonLines(V1.map((tweet) => ({ ...tweet, label: { by: 'model' } }))), 'tweets.jsonl');
  const labels = fileWith(`id,label\n${IDS[1]},deny`);
  expect([...(await read({ path, labels })).items.values()]).toMatchObject([{ id: IDS[1], label: 'deny' }]);
  expect(await refusal(read({ path, labels, labelKey: 'label' }))).toContain('Move data.labelKey');
});
