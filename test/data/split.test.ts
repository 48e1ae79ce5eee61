import { SPLITS } from '@threadwise/contracts';
import { splitProblems } from '@threadwise/ingest';
import { describe, expect, test } from 'vitest';
import { readLines, refusal } from '../support/data-files.ts';

const HEADER = 'id,parent_id,text,label,split';

function thread(n: number, labels: string, { split = '', text = `Claim ${n}` } = {}): string[] {
  const replies = labels.split('').map((label, k) => `${n}-${k},t${n},Reply,${label},${split}`);
  return [`t${n},,${text},,${split}`, ...replies];
}
const threads = (count: number, make: (n: number) => string[]) =>
  Array.from({ length: count }, (_, n) => make(n)).flat();
type Data = Awaited<ReturnType<typeof readLines>>;
const sizes = ({ summary }: Data) => SPLITS.map((split) => summary.splits[split].items);

describe('hashed', () => {
  const rows = threads(1000, (n) => thread(n, 'xy'));

  test('is near its shares, keeps threads whole and follows the seed', async () => {
    const data = await readLines([HEADER, ...rows]);
    // Three standard deviations of 1,000 draws are 38 and 28 threads.
    for (const [index, expected] of [800, 100, 100].entries()) {
      expect(Math.abs(sizes(data)[index]! / 2 - expected)).toBeLessThan(38);
    }
    expect(SPLITS.reduce((sum, split) => sum + data.summary.splits[split].threads, 0)).toBe(1000);
    const reseeded = await readLines([HEADER, ...rows], { split: { seed: 1 } });
    expect(reseeded.splits.test.items).not.toEqual(data.splits.test.items);
  });

  test('moves no other thread when one is edited, removed or added', async () => {
    const before = await readLines([HEADER, ...rows]);
    const edited = [...thread(0, 'yyyy', { text: 'Claim 7' }), ...rows.slice(6), ...thread(5000, 'xxx')];
    const after = await readLines([HEADER, ...edited]);
    const moved = [...after.items.values()].filter(
      ({ id, split }) => !/^(?:0|5000)-/.test(id) && before.items.get(id)!.split !== split,
    );
    expect([after.items.size, moved]).toEqual([2003, []]);
  });

  test('keeps equal initial claims and sibling orphans together, but not placeholders', async () => {
    const used = async (lines: string[]) => sizes(await readLines([HEADER, ...lines])).filter(Boolean).length;
    const titled = (text: (n: number) => string) => threads(60, (n) => thread(n, 'x', { text: text(n) }));
    expect(await used(titled((n) => (n % 2 ? `Ban cars @u${n}` : 'ban  CARS @v')))).toBe(1);
    expect(await used(titled(() => '[deleted]'))).toBe(3);
    expect(await used(threads(60, (n) => [`o${n},gone,Orphan ${n},,`, `r${n},o${n},Reply,x,`]))).toBe(1);
  });
});

describe('stratified', () => {
  const split = { method: 'stratified' } as const;

  test('balances sizes and a rare label over few, uneven threads', async () => {
    const rows = threads(40, (n) => thread(n, 'x'.repeat(1 + ((n * 7) % 12)) + (n % 4 === 0 ? 'y' : '')));
    const data = await readLines([HEADER, ...rows], { split });
    const counts = SPLITS.map((name) => data.summary.splits[name].labels.map(({ items }) => items));
    expect(counts.map(([, rare]) => rare)).toEqual([8, 1, 1]);
    for (const [common] of counts.slice(1)) expect(Math.abs(common! - 25.6)).toBeLessThan(2);
    expect((await readLines([HEADER, ...rows.toReversed()], { split })).splits).toEqual(data.splits);
  });

  test('gives each split one of three threads', async () => {
    expect(sizes(await readLines([HEADER, ...threads(3, (n) => thread(n, 'xy'))], { split }))).toEqual([
      2, 2, 2,
    ]);
  });
});

describe('given', () => {
  const given = [HEADER, ...threads(30, (n) => thread(n, 'xy', { split: ['Train', 'dev', 'test'][n % 3] }))];

  test('is respected even across a thread or a text, which is reported', async () => {
    const data = await readLines([
      HEADER,
      ...['a,,Claim,,', 'a1,a,Reply,x,train', 'a2,a1,Reply,y,test', 'a3,a,Reply,y,'],
      ...['b,,Other,,train', 'b1,b,Reply,x,', 'c,,Other,,', 'c1,c,Reply,x,validation'],
    ]);
    expect(data.splits.test.messages.map(({ id }) => id)).toEqual(['a', 'a1', 'a2']);
    expect(data.splits.train.items.map(({ id }) => id)).toEqual(['a1', 'b1']);
    expect(data.repairs).toEqual({
      'inherited-split': 1,
      'no-split': 1,
      'thread-across-splits': 1,
      'text-across-splits': 1,
    });
  });

  test('can be pooled in part, keeping or leaving out the rest', async () => {
    const resplit = (pool: ('train' | 'validation')[], test: number) =>
      readLines(given, {
        split: { method: 'stratified', pool, shares: { train: 8, validation: 2 - test, test } },
      });
    const kept = await resplit(['train', 'validation'], 0);
    expect([sizes(kept), kept.repairs]).toEqual([[32, 8, 20], {}]);
    expect(kept.splits.test).toEqual((await readLines(given)).splits.test);
    const replaced = await resplit(['train'], 1);
    expect([sizes(replaced), replaced.repairs]).toEqual([[16, 2, 2], { 'unpooled-item': 40 }]);
  });

  test('settings that cannot take effect are refused', async () => {
    expect(await refusal(readLines(given, { split: { seed: 1 } }))).toMatch(/split\.seed has no effect/);
    const none = readLines([HEADER, ...thread(0, 'xy')], { split: { method: 'given' } });
    expect(await refusal(none)).toMatch(/no splits of its own/);
  });
});

test.each([
  [['xy', 'xy', 'xy'], []],
  [['xy', '', 'xy'], [[true, /validation split is empty.*method: hashed/]]],
  [['xy', 'xy', 'x'], [[false, /test split has no item labelled "y"/]]],
  [['x', 'xy', 'xy'], [[true, /train split has no item labelled "y".*one class/]]],
  [['x', 'x', 'x'], [[true, /Every item has the label "x"/]]],
  [['', '', ''], [[true, /no items/]]],
] as const)('the problems of splits labelled %j', async (labels, expected) => {
  const { summary } = await readLines([
    HEADER,
    ...threads(15, (n) => thread(n, labels[n % 3]!, { split: SPLITS[n % 3] })),
  ]);
  expect(splitProblems(summary)).toEqual(
    expected.map(([fatal, pattern]) => ({ fatal, message: expect.stringMatching(pattern) as string })),
  );
});

test('a test split of under five threads is warned of', async () => {
  const { summary } = await readLines([
    HEADER,
    ...threads(12, (n) => thread(n, 'xy', { split: SPLITS[n % 3] })),
  ]);
  expect(splitProblems(summary)).toEqual([
    {
      fatal: false,
      message:
        'The test split has 4 threads, and a verdict needs 5. Raise its share in data.split.shares with data.split.method: hashed, or label more threads.',
    },
  ]);
});

test.each([
  ['suport', ['"suport" may be a typo for "support".']],
  ['query', null],
  ['y', null],
])('the rare label %j is pointed out as %j', async (label, hints) => {
  const rows = threads(15, (n) => thread(n, 'xs', { split: SPLITS[n % 3] })).map((row) =>
    row.replace(',s,', ',support,'),
  );
  const { summary } = await readLines([HEADER, ...rows, `rare,t0,Reply,${label},train`]);
  expect(splitProblems(summary)[0]!.message.match(/"\w+" may be [^.]*\./g)).toEqual(hints);
});
