import { join } from 'node:path';
import type { DataSettings } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { folderWith, jsonLines, read, readUnlabelled, REAL_DATA, refusal } from '../support/data-files.ts';

const utterance = (id: string, parent: string | null, speaker: string, minute: number, meta = {}) => ({
  id,
  conversation_id: 'q',
  'reply-to': parent,
  speaker,
  timestamp: 1_700_000_000 + 60 * minute,
  text: `Text ${id}`,
  meta: { score: 1, ...meta },
});
const UTTERANCES = [
  utterance('q', null, 'user_a', 0),
  utterance('1', 'q', 'user_b', 5, { attack: true, tags: ['b', 'a'] }),
  utterance('2', '1', 'user_a', 9, { attack: false, tags: [] }),
  utterance('3', '2', '[deleted]', 10, { attack: null }),
];
const corpus = (utterances: object[] = UTTERANCES, meta = {}) =>
  folderWith({
    'utterances.jsonl': jsonLines(utterances),
    'conversations.json': { q: { meta: { title: 'A title', ...meta }, vectors: [] } },
  });
const labelsOf = async (data: DataSettings) =>
  [...(await read(data)).items.values()].map(({ label }) => label);

test('a corpus gives threads with their titles, and labels from a key of the metadata', async () => {
  const path = corpus();
  const { summary, messages, items } = await read({ path, labelKey: 'attack' });
  expect(summary.layout).toBe('convokit');
  expect([...messages.values()]).toMatchObject([
    { id: 'q', text: 'A title\nText q', localId: 0, minutes: 0 },
    { id: '1', parent: 'q', text: 'Text 1', localId: 1, minutes: 5 },
    { id: '2', parent: '1', localId: 0, minutes: 9 },
  ]);
  expect([...items.values()]).toMatchObject([{ label: 'true' }, { label: 'false' }]);
  expect((await read({ path: join(path, 'utterances.jsonl'), labelKey: 'attack' })).messages).toEqual(
    messages,
  );
  expect(await labelsOf({ path, labelKey: 'tags' })).toEqual(['["a","b"]', '[]']);
});

test('an old corpus gives the same', async () => {
  const old = UTTERANCES.map(({ speaker, conversation_id, 'reply-to': reply_to, ...rest }) => ({
    ...rest,
    user: speaker,
    root: conversation_id,
    reply_to,
  }));
  const path = folderWith({ 'utterances.json': old, 'conversations.json': { q: { title: 'A title' } } });
  expect(await read({ path, labelKey: 'attack' })).toEqual(
    await read({ path: corpus(), labelKey: 'attack' }),
  );
});

test("a conversation's split is that of its utterances", async () => {
  const { summary } = await read({ path: corpus(UTTERANCES, { split: 'val' }), labelKey: 'attack' });
  expect(summary).toMatchObject({ splitMethod: 'given', splits: { validation: { items: 2 } } });
});

test('a corpus without the label is refused for training, with its keys, and read for prediction', async () => {
  const keys = /the keys are "score", "attack", "tags".*data\.labelKey/;
  expect(await refusal(read({ path: corpus() }))).toMatch(keys);
  expect(await refusal(read({ path: corpus(), labelKey: 'stance' }))).toMatch(keys);
  expect((await readUnlabelled({ path: corpus(), labelKey: 'stance' })).messages.size).toBe(4);
});

test.each([
  [[{ id: 'x' }], /utterances\.jsonl, line 1, at text: /],
  [[utterance('x', null, '', 0, { label: { a: 1 } })], /line 1: the label .* is not understood/],
  [[], /holds no messages/],
])('a damaged corpus is refused: %#', async (utterances, cause) => {
  expect(await refusal(read({ path: corpus(utterances) }))).toMatch(cause);
});

test('a glob of several corpora is refused', async () => {
  const folder = folderWith({ 'a/utterances.jsonl': '', 'b/utterances.jsonl': '' });
  expect(await refusal(read({ path: join(folder, '*/utterances.jsonl') }))).toMatch(/several corpora/);
});

test.skipIf(!REAL_DATA)('the real sample has 1,519 utterances in 50 conversations', async () => {
  const { messages, features } = await readUnlabelled({ path: join(REAL_DATA!, 'convokit') });
  expect(messages.size).toBe(1519);
  expect(new Set([...messages.values()].map(({ thread }) => thread)).size).toBe(50);
  expect(features).toEqual(['replies', 'authors', 'times']);
  expect([...messages.values()].filter(({ text }) => /^&gt;/m.test(text))).toEqual([]);
});
