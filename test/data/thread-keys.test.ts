import type { DataSettings } from '@threadwise/contracts';
import { readThreads, threadsOf } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { describe, expect, test } from 'vitest';
import { fileWith, jsonLines, read, readLines, refusal } from '../support/data-files.ts';

interface Post {
  id: string;
  parent: string | null;
  /** The id of its first initial claim. */
  conversation: string;
  text: string;
  label?: string;
}

/** In each conversation, ids end in 0 for the claim, 1 for its reply, and 3 and 5 for orphans with equal texts. */
const POSTS = Array.from({ length: 60 }, (_, n): Post[] => {
  const id = (k: number) => `${n + 1}0${k}`;
  const reply = (k: number, above: number, text: string) => {
    return { id: id(k), parent: id(above), conversation: id(0), text, label: 'x' };
  };
  const claim = { id: id(0), parent: null, conversation: id(0), text: `Plan ${n}` };
  return [claim, reply(1, 0, 'Good'), reply(3, 2, 'lol'), reply(5, 4, 'lol')];
}).flat();
const WHOLE = POSTS.filter(({ text }) => text !== 'lol');
const UNOPENED = POSTS.filter(({ parent }) => parent !== null);

const tableWith =
  (column: string, columns?: DataSettings['columns']) =>
  (posts: Post[]): DataSettings => ({
    path: fileWith(
      jsonLines(posts.map(({ conversation, ...post }) => ({ ...post, [column]: conversation }))),
    ),
    columns,
  });

const LAYOUTS: Record<string, (posts: Post[]) => DataSettings> = {
  'a table with thread_id': tableWith('thread_id'),
  'a table with conversation_id': tableWith('Conversation ID'),
  'a table with link_id': tableWith('link_id'),
  'a table with a named column': tableWith('debate', { conversation: 'debate' }),
  'a table and its labels': (posts) => ({
    ...tableWith('thread')(posts),
    labels: fileWith(jsonLines(posts.map(({ id, label }) => ({ id, label })))),
  }),
  'posts and comments': (posts) => ({
    ...tableWith('post_id')(posts.filter(({ parent }) => parent !== null)),
    posts: fileWith(jsonLines([{ id: 1, text: 'Unanswered' }, ...posts.filter(({ parent }) => !parent)])),
  }),
  reddit: (posts) => {
    const things = posts.map(({ id, parent, conversation, text, label }) => {
      const kind = parent === conversation ? 't3' : 't1';
      const ids = { id, parent_id: `${kind}_${String(parent)}`, link_id: `t3_${conversation}` };
      return parent === null ? { id, title: text } : { ...ids, body: text, label };
    });
    return { path: fileWith(jsonLines(things)), format: 'reddit' };
  },
  twitter: (posts) => {
    const tweets = posts.map(({ parent, conversation, ...tweet }) => {
      return { ...tweet, in_reply_to_status_id_str: parent, conversation_id: conversation };
    });
    return { path: fileWith(jsonLines(tweets)), format: 'twitter' };
  },
  convokit: (posts) => {
    const utterances = posts.map(({ id, parent, conversation, text, label }) => {
      return { id, 'reply-to': parent, conversation_id: conversation, text, meta: { label } };
    });
    return { path: fileWith(jsonLines(utterances), 'utterances.jsonl') };
  },
};

/** The splits of each conversation's items, joined. */
async function splitsOf(data: DataSettings): Promise<Record<string, string>> {
  const splits: Record<string, Set<string>> = {};
  for (const { id, split } of (await read(data)).items.values())
    (splits[id.slice(0, -2)] ??= new Set()).add(split);
  return Object.fromEntries(Object.entries(splits).map(([name, all]) => [name, [...all].join()]));
}

const withoutColumn = (posts: Post[]) => splitsOf(tableWith('unread')(posts));
const EACH_IN_ONE = new Set(['train', 'validation', 'test']);

describe.each(Object.entries(LAYOUTS))('in %s', (_, layOut) => {
  test('orphans are items, and join their conversation where its initial claim alone puts it', async () => {
    expect(await splitsOf(layOut(POSTS))).toEqual(await withoutColumn(WHOLE));
    const { items, repairs } = await read(layOut(POSTS));
    expect([items.size, repairs]).toEqual([180, { orphan: 120 }]);
    const { forest } = await readThreads(await locateData(layOut(POSTS)));
    expect(forest.items.map(({ id }) => id)).toEqual([...items.keys()].sort());
  });

  test('a conversation without its initial claim stays whole, and stays put as it grows', async () => {
    const claim = POSTS.slice(0, 1);
    const answered = (posts: Post[]) =>
      posts.flatMap((post) => [
        post,
        { ...post, id: `${post.id.slice(0, -2)}1${post.id.at(-1)!}`, parent: post.id },
      ]);
    const splits = await splitsOf(layOut([...claim, ...answered(UNOPENED)]));
    expect(new Set(Object.values(splits))).toEqual(EACH_IN_ONE);
    const fewer = UNOPENED.filter(({ id }) => id.endsWith('5'));
    expect(await splitsOf(layOut([...claim, ...answered(fewer)]))).toEqual(splits);
  });
});

test.each([
  ['id, with 9 before 10', (post: Post) => ({ ...post, id: `${post.id}000` })],
  ['time', (post: Post) => ({ ...post, id: `0.${post.id}`, time: 1_800_000_000 })],
])('of several initial claims, the earliest by %s decides', async (_, later) => {
  const timed = WHOLE.map((post) => ({ ...post, time: 1_700_000_000 }));
  const claims = timed.filter(({ parent }) => !parent).map((post) => later({ ...post, text: 'lol' }));
  const renumbered = claims.map((post, n) =>
    post.id.startsWith('0') ? post : { ...post, id: `${1e6 + n}` },
  );
  expect(await splitsOf(tableWith('thread_id')([...renumbered, ...timed]))).toEqual(
    await withoutColumn(WHOLE),
  );
});

test.each<[string, DataSettings['columns']]>([
  ['id,link_id,note,text,label', {}],
  ['id,link_id,parent_text,text,label', {}],
  ['id,thread_id,above,text,label', { context: 'above' }],
])('rows of %s share a split, and equal texts join no conversations', async (header, columns) => {
  const rows = UNOPENED.map(({ id, conversation, text }) => {
    return `${id},${conversation},${id.endsWith('1') ? `Plan ${id}` : 'lol'},${text} ${id},x`;
  });
  const splits = await splitsOf({ path: fileWith([header, ...rows].join('\n')), columns });
  expect(new Set(Object.values(splits))).toEqual(EACH_IN_ONE);
});

test('conversations that share a thread are one, and a thread with no name takes that of its siblings or its top', async () => {
  const rows = Array.from({ length: 60 }, (_, n) => [
    `${n}00,,,Plan ${n},`,
    `${n}01,${n}90,${n}00,A,x`,
    `${n}02,${n}01,b${n},B,x`,
    `${n}03,${n}91,b${n},C,x`,
    `${n}04,${n}91,,D,x`,
    `${n}05,${n}00,,E,x`,
  ]);
  const path = fileWith(['id,parent_id,thread_id,text,label', ...rows.flat()].join('\n'));
  expect(new Set(Object.values(await splitsOf({ path })))).toEqual(EACH_IN_ONE);
});

test("an orphan without a split takes its conversation's", async () => {
  const rows = ['1,,T,A,,test', '2,1,T,B,x,', '4,3,T,C,x,', '5,,U,A,,train', '7,6,U,C,x,'];
  const { items } = await readLines(['id,parent_id,thread_id,text,label,split', ...rows]);
  expect(['2', '4', '7'].map((id) => items.get(id)!.split)).toEqual(['test', 'test', 'train']);
});

test('an orphan is a leaf, unless it is answered', async () => {
  const rows = ['id,parent_id,text,label', 'a,,A,x', 'b,gone,B,x', 'c,b,C,x', 'd,lost,D,x'];
  const { items, repairs } = await readLines(rows, { targets: 'leaves' });
  expect([...items.keys()].sort()).toEqual(['c', 'd']);
  expect(repairs).toEqual({ orphan: 2, 'labelled-initial-claim': 1, 'labelled-inner-reply': 1 });
});

test('replies are classified though none has its parent, and an initial claim beside them is not', () => {
  const replies = Array.from('abcdef', (id) => ({ id, parent_id: `gone ${id}`, text: 'No' }));
  expect(threadsOf(replies)).toMatchObject({
    features: ['replies'],
    leftOut: [],
    forest: { items: { length: 6 } },
  });
  const { forest, leftOut } = threadsOf([replies[0]!, { id: 'claim', text: 'Plan' }]);
  expect([forest.items, leftOut]).toMatchObject([[{ id: 'a' }], [{ id: 'claim' }]]);
});

test('orphans alone train no input that needs a parent, and are refused where a column may be wrong', async () => {
  const { items, summary } = await read(tableWith('thread_id')(UNOPENED));
  expect([items.size, summary.features]).toEqual([180, []]);
  const unanswered = POSTS.filter(({ id }) => !id.endsWith('1'));
  expect((await read(LAYOUTS.reddit!(unanswered))).items.size).toBe(120);
  expect(await refusal(read(tableWith('thread_id')(unanswered)))).toContain('only 0 of 120 replies');
});
