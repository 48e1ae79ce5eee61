import { type Forest, INPUTS } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import type { RenderSettings } from './fit.ts';
import { createRenderer } from './renderer.ts';
import { forestOf, type Row } from '../../../test/support/forests.ts';
import { VOCABULARY, writeLetterTokenizer } from './testing/letter-tokenizer.ts';

async function render(forest: Forest, settings: Partial<RenderSettings>) {
  const files = writeLetterTokenizer(scratchFolder());
  const renderer = await createRenderer(files, { input: 'tc', control: null, maxTokens: 512, ...settings });
  return [...(await renderer(forest, 'train'))];
}

/** One chain, whose last claim is the item. */
function chain(claims: (string | Omit<Row, 'id'>)[], name = 'c'): Row[] {
  return claims.map((claim, i) => ({
    id: `${name}${i}`,
    parent: i === 0 ? undefined : `${name}${i - 1}`,
    label: i === claims.length - 1 ? 'yes' : undefined,
    ...(typeof claim === 'string' ? { text: claim } : claim),
  }));
}

const texts = async (rows: Row[], settings: Partial<RenderSettings>) =>
  (await render(forestOf(rows), settings)).map(({ text }) => text);

const DEBATE = chain([
  { text: 'Aa', localId: 0, minutes: 0 },
  { text: 'Bb', localId: 1, minutes: 396 },
  { text: 'Cc', localId: 0, minutes: 1501 },
]);

describe('inputs', () => {
  const [t0, t1, t2] = ['0 days, 0 hours, 0', '0 days, 6 hours, 36', '1 days, 1 hours, 1'].map(
    (time) => `<t>after ${time} minutes</t>`,
  ) as [string, string, string];
  const [u0, u1] = ['<o>0th user</o>', '<o>1st user</o>'];

  it.each([
    ['single', '[CLS]Cc[SEP]'],
    ['pair', '[CLS]Bb[SEP]Cc[SEP]'],
    ['tc', '[CLS]Aa[SEP]Bb[SEP]Cc[SEP]'],
    ['tc+t', `[CLS]${t0}Aa[SEP]${t1}Bb[SEP]${t2}Cc[SEP]`],
    ['tc+u', `[CLS]${u0}Aa[SEP]${u1}Bb[SEP]${u0}Cc[SEP]`],
    ['tc+u+t', `[CLS]${t0}${u0}Aa[SEP]${t1}${u1}Bb[SEP]${t2}${u0}Cc[SEP]`],
  ] as const)('renders %s', async (input, expected) => {
    expect(await texts(DEBATE, { input })).toEqual([expected]);
  });

  it('numbers markers from the end of the vocabulary, used or not', async () => {
    const [item] = await render(forestOf(chain(['a'])), { input: 'tc+u' });
    const pieces = [...VOCABULARY, '<t>', '</t>', '<o>', '</o>'];
    expect(Array.from(item!.tokens, (id) => pieces[id]).join(' ')).toBe(
      '[CLS] <o> 0 ##t ##h user </o> a [SEP]',
    );
  });

  it('renders an initial claim as one block', async () => {
    expect(await texts(chain(['a']), { input: 'pair' })).toEqual(['[CLS]a[SEP]']);
  });

  it('refuses an input that needs what the data lacks', async () => {
    const rows = chain([
      { text: 'a', minutes: null },
      { text: 'b', minutes: null },
    ]);
    await expect(texts(rows, { input: 'tc+u+t' })).rejects.toThrow(
      /input tc\+u\+t needs times, .* column time, .*: single, pair, tc, tc\+u\.$/,
    );
  });
});

describe('truncation', () => {
  const rows = chain(['aaaaaa', 'b', 'ccc', 'dddd', 'eeee']);

  it.each([
    [24, '[CLS]aaaaaa[SEP]b[SEP]ccc[SEP]dddd[SEP]eeee[SEP]', 0, false],
    [23, '[CLS]aaaaaa[SEP]ccc[SEP]dddd[SEP]eeee[SEP]', 1, false],
    [21, '[CLS]aaaaaa[SEP]dddd[SEP]eeee[SEP]', 2, false],
    [17, '[CLS]aaaaa[SEP]dddd[SEP]eeee[SEP]', 2, true],
    [14, '[CLS]aaa[SEP]ddd[SEP]eeee[SEP]', 2, true],
    [4, '[CLS][SEP][SEP][SEP]', 2, true],
  ])('fits %i tokens', async (maxTokens, text, claimsDropped, shortened) => {
    expect(await render(forestOf(rows), { maxTokens })).toMatchObject([
      { text, claims: 5, claimsDropped, shortened },
    ]);
  });

  it('keeps prefixes whole, with the local ids of the whole chain', async () => {
    const authors = rows.map((row, localId) => ({ ...row, localId }));
    expect(await texts(authors, { input: 'tc+u', maxTokens: 25 })).toEqual([
      '[CLS]<o>0th user</o>a[SEP]<o>3rd user</o>d[SEP]<o>4th user</o>e[SEP]',
    ]);
    await expect(texts(authors, { input: 'tc+u', maxTokens: 21 })).rejects.toThrow(
      /cannot fit in 21 tokens: .* item c4 alone take 22/,
    );
  });

  it("stops at the encoder's limit", async () => {
    expect(await texts(chain(['a'.repeat(300)]), { input: 'single' })).toEqual([
      `[CLS]${'a'.repeat(126)}[SEP]`,
    ]);
  });

  it.each(INPUTS)('always fits %s, and shows the letters that the tokens hold', async (input) => {
    const random = createRandom('forest');
    const forest = forestOf(
      Array.from({ length: 300 }, (_, i) => ({
        id: `${i}`,
        parent: i % 30 === 0 ? undefined : `${i - 1 - random.below(Math.min(i % 30, 3))}`,
        text: 'z'.repeat(random.below(random.pick([5, 150]))),
        label: 'yes',
        localId: random.below(30),
        minutes: random.below(100_000),
      })),
    );
    for (const { text, tokens, shortened } of await render(forest, { input, maxTokens: 100 })) {
      expect(tokens.length).toBeLessThanOrEqual(100);
      if (shortened) expect(tokens.length).toBe(100);
      expect(tokens.filter((id) => VOCABULARY[id]?.endsWith('z')).length).toBe(text.split('z').length - 1);
    }
  });

  it('renders every reply of a thread 10,000 deep', async () => {
    const deep = chain(Array.from({ length: 10_001 }, (_, i) => ({ text: `${i}`, label: 'yes' })));
    const items = await render(forestOf(deep), { maxTokens: 20 });
    expect(items.at(-1)).toMatchObject({
      text: '[CLS]0[SEP]9998[SEP]9999[SEP]10000[SEP]',
      claimsDropped: 9997,
    });
  });
});

describe('controls', () => {
  // Chain n has the text n throughout, and its replies have the local id n and the time n.
  const rows = Array.from({ length: 12 }, (_, n) => {
    const reply = { text: `${n}`, localId: n, minutes: n };
    return chain([`${n}`, ...Array.from({ length: n < 6 ? 1 : 2 }, () => reply)], `t${n}-`);
  }).flat();
  const numbers = (text: string, pattern: RegExp) =>
    Array.from(text.matchAll(pattern), (match) => Number(match[1]));
  const [AUTHORS, TIMES] = [/<o>(\d+)/g, /(\d+) minutes/g];

  it.each([
    ['shuffled-authors', AUTHORS, TIMES],
    ['shuffled-times', TIMES, AUTHORS],
  ] as const)('%s permutes one prefix among chains of a length', async (control, moved, unmoved) => {
    const donors = (await texts(rows, { input: 'tc+u+t', control })).map((text, n) => {
      const donor = numbers(text, moved).at(-1)!;
      expect(numbers(text, moved)).toEqual(n < 6 ? [0, donor] : [0, donor, donor]);
      expect(numbers(text, unmoved)).toEqual(n < 6 ? [0, n] : [0, n, n]);
      expect(text.endsWith(`</o>${n}[SEP]`)).toBe(true);
      expect(donor).not.toBe(n);
      return donor;
    });
    expect(new Set(donors.slice(0, 6))).toEqual(new Set([0, 1, 2, 3, 4, 5]));
    expect(new Set(donors.slice(6))).toEqual(new Set([6, 7, 8, 9, 10, 11]));
  });

  it('draws the same donors after an edit that the input does not show', async () => {
    const settings = { input: 'tc+u', control: 'shuffled-authors' } as const;
    const later = rows.map((row) => ({ ...row, minutes: 7 }));
    expect(await texts(later, settings)).toEqual(await texts(rows, settings));
  });

  it('no-text keeps the prefixes alone', async () => {
    expect(await texts(DEBATE, { input: 'tc+u', control: 'no-text' })).toEqual([
      '[CLS]<o>0th user</o>[SEP]<o>1st user</o>[SEP]<o>0th user</o>[SEP]',
    ]);
  });

  it('refuses to shuffle what the input does not show', async () => {
    await expect(texts(DEBATE, { input: 'tc+u', control: 'shuffled-times' })).rejects.toThrow(
      'Use it with tc+t or tc+u+t.',
    );
  });
});

describe('composed inputs', () => {
  const talk = chain(Array.from('abcdef').map((text, i) => ({ text, localId: [0, 1, 2, 1, 0, 0][i] })));
  const claimsOf = async (input: string, rows = talk, settings: Partial<RenderSettings> = {}) =>
    (await texts(rows, { input, ...settings })).map((text) => text.slice(5, -5).split('[SEP]').join(' '));

  it.each([
    ['last3', 'd e f'],
    ['last3+initial', 'a d e f'],
    ['single+initial', 'a f'],
    ['last6+initial', 'a b c d e f'],
    ['last9', 'a b c d e f'],
    ['tc+roles', 'I:a you:b they:c you:d I:e I:f'],
    ['pair+u+roles', '<o>0th user</o>I:e <o>0th user</o>I:f'],
    ['pair+roles+u', '<o>0th user</o>I:e <o>0th user</o>I:f'],
  ])('%s reads %s', async (input, expected) => {
    expect(await claimsOf(input)).toEqual([expected]);
  });

  it('gives a claim its role in each chain that holds it', async () => {
    const rows: Row[] = [
      { id: 'a', text: 'a', localId: 0 },
      { id: 'b', parent: 'a', text: 'b', localId: 1, label: 'x' },
      { id: 'c', parent: 'a', text: 'c', localId: 0, label: 'x' },
    ];
    expect(await claimsOf('pair+roles', rows)).toEqual(['you:a I:b', 'I:a I:c']);
  });

  it('takes shuffled roles whole from another chain', async () => {
    const of = (name: string, ids: number[]) =>
      chain(
        ids.map((localId) => ({ text: name, localId })),
        name,
      );
    const rows = [...of('a', [0, 1, 0]), ...of('b', [0, 1, 2])];
    expect(await claimsOf('tc+roles', rows, { control: 'shuffled-authors' })).toEqual([
      'they:a you:a I:a',
      'I:b you:b I:b',
    ]);
  });
});

describe('truncation that shortens texts first', () => {
  const lengthsOf = async (lengths: number[], settings: Partial<RenderSettings>) => {
    const rows = chain(lengths.map((length, i) => 'abcdefghijklmnopqrstuvwxyz'[i]!.repeat(length)));
    const [item] = await render(forestOf(rows), { maxTokens: 128, truncation: 'texts', ...settings });
    const read = item!.text.slice(5, -5).split('[SEP]');
    return { ...item!, read: read.map((text) => `${text[0]!}${text.length}`).join(' ') };
  };

  it("keeps a short grandparent that the paper's loses to a long initial claim", async () => {
    expect(await lengthsOf([300, 5, 5, 5], {})).toMatchObject({
      read: 'a108 b5 c5 d5',
      claimsDropped: 0,
      context: 305,
      contextKept: 113,
    });
    expect((await lengthsOf([300, 5, 5, 5], { truncation: 'claims' })).read).toBe('a114 c5 d5');
  });

  it('keeps a third for the target, and drops the claims that would get under 24 tokens', async () => {
    const { read, tokens } = await lengthsOf(new Array<number>(20).fill(100), {});
    expect(read).toBe('a27 r27 s27 t42');
    expect(tokens).toHaveLength(128);
  });

  it("cuts a pair as the paper's does, and counts the parent as its context", async () => {
    const pair = await lengthsOf([9, 200, 100], { input: 'pair' });
    expect(pair).toMatchObject({ read: 'b62 c63', context: 200, contextKept: 62 });
    expect((await lengthsOf([9, 200, 100], { input: 'pair', truncation: 'claims' })).read).toBe(pair.read);
  });
});
