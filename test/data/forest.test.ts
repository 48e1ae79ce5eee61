import { expect, test } from 'vitest';
import { HEADER, readLines, refusal } from '../support/data-files.ts';

const ALL = { targets: 'all' } as const;
const chain = (authors: string[]) => [
  HEADER,
  ...authors.map((author, n) => `m${n},${n > 0 ? `m${n - 1}` : ''},${author},,Claim ${n},x`),
];

test.each([
  // The two examples of Appendix A.5 of Penzo et al. 2024.
  { authors: 'a a b b b c', localIds: [0, 0, 1, 1, 1, 2], turns: 3, users: 3 },
  { authors: 'a b a a c c', localIds: [0, 1, 0, 0, 2, 2], turns: 4, users: 3 },
  { authors: 'a [deleted] [deleted] a', localIds: [0, 1, 2, 0], turns: 4, users: 3 },
  { authors: '__proto__ constructor __proto__', localIds: [0, 1, 0], turns: 3, users: 2 },
])('the authors $authors make $turns turns by $users users', async ({ authors, localIds, turns, users }) => {
  const messages = [...(await readLines(chain(authors.split(' ')))).messages.values()];
  expect(messages.map(({ localId }) => localId)).toEqual(localIds);
  expect(messages.at(-1)).toMatchObject({ turns, users });
});

test('a local id depends on the path and not on other branches', async () => {
  const { messages } = await readLines([
    HEADER,
    'r,,a,,R,',
    '1,r,b,,T,',
    '2,1,c,,T,x',
    '3,r,c,,T,',
    '4,3,b,,T,x',
  ]);
  expect(['1', '2', '3', '4'].map((id) => messages.get(id)!.localId)).toEqual([1, 2, 1, 2]);
});

test('times are floored offsets; negative and missing ones are counted', async () => {
  const { messages, repairs } = await readLines([
    HEADER,
    'r,,a,2024-03-04T10:00:00Z,R,',
    '1,r,,2024-03-04T16:36:59Z,T,x',
    '2,1,a,,T,x',
    '3,2,a,2024-03-04T09:59:59Z,,x',
    's,,a,,S,',
    '4,s,a,2024-03-04T10:00:00Z,T,x',
    '5,4,a,2024-03-04T10:05:00Z,T,x',
  ]);
  expect(['1', '2', '3', 's', '4', '5'].map((id) => messages.get(id)!.minutes)).toEqual([
    396, 396, 0, 0, 0, 5,
  ]);
  expect(repairs).toEqual({ 'missing-time': 2, 'negative-time': 1, 'deleted-author': 1, 'empty-text': 1 });
});

test('data without replies, authors or times has every label as an item', async () => {
  const { summary, messages, repairs } = await readLines(['id,text,label', '1,One,x', '2,Two,y', '3,Three,']);
  expect([summary.features, summary.threads, messages.size, repairs]).toEqual([[], 3, 2, {}]);
  expect(messages.get('1')).toMatchObject({ localId: null, minutes: null, turns: null, users: null });
});

test('orphans, self-replies and the earliest message of a cycle start threads', async () => {
  const { messages, repairs } = await readLines(
    [
      HEADER,
      'orphan,gone,a,1700000000,T,x',
      'self,self,a,1700000000,T,x',
      'tail,c1,a,1600000000,T,x',
      'c1,c3,a,1700000300,T,x',
      'c2,c1,a,1700000100,T,x',
      'c3,c2,a,1700000200,T,x',
    ],
    ALL,
  );
  const parents = Object.fromEntries(Array.from(messages.values(), ({ id, parent }) => [id, parent]));
  expect(parents).toEqual({ orphan: null, self: null, c2: null, c3: 'c2', c1: 'c3', tail: 'c1' });
  expect(repairs).toEqual({ orphan: 1, 'self-reply': 1, cycle: 1, 'negative-time': 1 });
});

test('data in which almost no parent resolves is refused', async () => {
  const rows = Array.from({ length: 9 }, (_, n) => `${n + 1},c-${n},a,,T,x`);
  expect(await refusal(readLines([HEADER, ...rows]))).toMatch(/only 0 of 9 replies.*"c-0".*data\.columns/);
});

test('repeated ids become one message, whatever the order of the rows', async () => {
  const rows = [
    'r,,a,1700000000,R,',
    'same,r,b,1700000060,Text,x',
    'same,r,b,1700000060,Text,',
    'edited,r,a,1700000600,Short,x',
    'edited,r,b,1700000120,Short and edited,x',
    'relabelled,r,b,1700000060,Text,x',
    'relabelled,r,b,1700000060,Text,y',
  ];
  const forward = await readLines([HEADER, ...rows]);
  expect([...forward.items.keys()]).toEqual(['edited', 'same']);
  expect(forward.messages.get('edited')).toMatchObject({ text: 'Short and edited', minutes: 2, localId: 1 });
  expect(forward.repairs).toEqual({
    'repeated-id': 2,
    'conflicting-id': 1,
    'tied-votes': 1,
    'deleted-author': 1,
  });
  expect(await readLines([HEADER, ...rows.toReversed()])).toEqual(forward);
});

test('ids that start again in each thread are refused', async () => {
  const rows = ['A', 'B', 'C', 'D'].flatMap((name) => [`1,,a,,${name},`, `2,1,b,,Re ${name},x`]);
  expect(await refusal(readLines([HEADER, ...rows]))).toMatch(/row 4: the id "1" .*row 2.*6 of 8 rows/);
});

test.each([
  ['replies', ['1', '2'], { 'labelled-initial-claim': 1 }],
  ['leaves', ['2'], { 'labelled-initial-claim': 1, 'labelled-inner-reply': 1 }],
  ['all', ['1', '2', 'r'], {}],
] as const)('targets: %s', async (targets, ids, repairs) => {
  const data = await readLines([HEADER, 'r,,a,,R,x', '1,r,b,,T,x', '2,1,a,,T,y'], { targets });
  expect([[...data.items.keys()], data.repairs]).toEqual([ids, repairs]);
});

test('labels are merged by the setting, and a label that it misspells is refused', async () => {
  const lines = ['id,text,label', '1,A,Deny', '2,B,0', '3,C,__proto__', '4,D,Stance'];
  const { items } = await readLines(lines, { mergeLabels: [{ from: ['deny', 0], to: 'stance' }] });
  expect(['1', '2', '3', '4'].map((id) => items.get(id)!.label)).toEqual([
    'stance',
    'stance',
    '__proto__',
    'stance',
  ]);
  const typo = readLines(lines, { mergeLabels: [{ from: ['denny'], to: 'stance' }] });
  expect(await refusal(typo)).toMatch(/"denny".*"Deny"/);
});

test('a thread may be 20,000 deep', async () => {
  const { messages } = await readLines(chain(Array.from({ length: 20_001 }, (_, n) => `a${n % 9000}`)));
  expect(messages.get('m20000')).toMatchObject({ depth: 20_000, localId: 2000, turns: 20_001, users: 9000 });
});
