import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type DataSettings,
  type Forest,
  INPUTS,
  lacking,
  SPLITS,
  STRUCTURE_NEEDS,
  TRUNCATIONS,
} from '@threadwise/contracts';
import { createRenderer, packForest, structureRows } from '@threadwise/featurise';
import { readData, threadsOf } from '@threadwise/ingest';
import { createRandom, type Random } from '@threadwise/random';
import { locateData } from '@threadwise/readers';
import { VOCABULARY } from '@threadwise/synthetic';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';

interface Row {
  id: string;
  parent_id: string | null;
  author: string;
  time: number | null;
  text: string;
  label: string | string[] | null;
}

const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7];
const ODD_WORDS = [
  '@someone',
  'https://example.org/a',
  '[SEP]',
  '</s>',
  '<o>',
  '山',
  '😀',
  '\n',
  '\u2028',
  '"',
];

/** Chains and bushes, with orphans, gaps, long texts, and initial claims that repeat. Odd seeds have label sets. */
function randomForest(seed: number): Row[][] {
  const random = createRandom(seed, 'forest');
  const text = () => {
    const length = 1 + random.below(random.pick([3, 10, 150]));
    return Array.from({ length }, () => random.pick(random.below(8) ? VOCABULARY : ODD_WORDS)).join(' ');
  };
  const label = () =>
    seed % 2 ? ['a', 'b', 'c'].filter(() => random.below(2)) : random.pick(['a', 'b', 'c']);
  const claims = Array.from({ length: 20 }, (_, i) => `Claim ${i} ${text()}`);
  return Array.from({ length: 25 }, (_, thread) => {
    const isChain = random.below(2) === 0;
    const isOrphan = random.below(10) === 0;
    return Array.from({ length: 1 + random.below(random.pick([4, 25])) }, (_, i) => ({
      id: `t${thread}m${i}`,
      parent_id:
        i > 0 ? `t${thread}m${isChain ? i - 1 : random.below(i)}` : isOrphan ? `gone${thread}` : null,
      author: random.below(8) ? `person${random.below(5)}` : '[deleted]',
      time: random.below(8) ? 1_600_000_000 + random.below(10 ** (1 + random.below(7))) : null,
      text: i > 0 ? text() : random.pick(claims),
      label: random.below(5) ? label() : null,
    }));
  });
}

async function readRows(rows: Row[], settings: Partial<DataSettings>) {
  const path = join(scratchFolder(), 'forest.jsonl');
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join('\n'));
  return readData(await locateData({ ...settings, path }));
}

/** The same people under other names, which sort in another order. */
function renamed(rows: Row[], random: Random): Row[] {
  const names = random.shuffle(['Zed', 'amy', '0042', 'Ünal', '__proto__']);
  return rows.map((row) => ({
    ...row,
    author: row.author.replace(/person(\d)/, (_, i) => names[Number(i)]!),
  }));
}

describe.each(SEEDS)('the random forest of seed %i', (seed) => {
  const threads = randomForest(seed);
  const rows = threads.flat();
  const split = { method: seed % 4 < 2 ? 'hashed' : 'stratified', seed } as const;

  test('has every labelled reply in one split, with its thread and those of the same initial claim', async () => {
    const { splits } = await readRows(rows, { split });
    const placed = SPLITS.flatMap((name) => splits[name].items.map(({ id }) => [id, name] as const));
    const replies = rows.filter(({ parent_id, label }) => parent_id !== null && label !== null);
    expect(placed.map(([id]) => id).sort()).toEqual(replies.map(({ id }) => id).sort());
    expect(new Set(placed.map(([, name]) => name)).size).toBeGreaterThan(1);

    const claimOf = new Map(
      threads.flatMap((thread) => thread.map(({ id }) => [id, thread[0]!.parent_id ?? thread[0]!.text])),
    );
    const claims = SPLITS.flatMap((name) => [
      ...new Set(splits[name].messages.map(({ id }) => claimOf.get(id))),
    ]);
    expect(claims).toEqual([...new Set(claims)]);
  });

  test('is read alike in any row order, and under any names of its authors', async () => {
    const random = createRandom(seed, 'disguise');
    expect(await readRows(random.shuffle(renamed(rows, random)), { split })).toEqual(
      await readRows(rows, { split }),
    );
  });

  test('gives each item the structure and the roles of its own chain alone, unlabelled and renamed', async () => {
    const encoder = await writeTinyEncoder(scratchFolder());
    const render = await createRenderer(encoder, {
      input: 'tc+roles',
      control: null,
      maxTokens: 128,
      truncation: 'texts',
    });
    const readingOf = async (forest: Forest) => {
      const [structures, items] = [
        structureRows(packForest(forest), 'test', null),
        [...(await render(forest, 'test'))],
      ];
      return new Map(items.map(({ id, tokens }, i) => [id, `${structures[i]!.join()} ${tokens.join()}`]));
    };
    const whole = await readingOf((await readRows(rows, { split })).splits.train);
    const byId = new Map(
      renamed(rows, createRandom(seed, 'chains')).map((row) => [row.id, { ...row, label: null }]),
    );
    let checked = 0;
    for (const [id, expected] of whole) {
      const chain: Row[] = [];
      for (let row = byId.get(id); row; row = byId.get(row.parent_id ?? '')) chain.push(row);
      const { forest, features } = threadsOf(chain);
      // Data that has no author or no time at all is another kind of data, and a model refuses it.
      if (lacking(features, STRUCTURE_NEEDS).length > 0) continue;
      expect((await readingOf(forest)).get(id), id).toBe(expected);
      checked++;
    }
    expect(checked).toBeGreaterThan(whole.size / 2);
  });

  test('fits every input, and renders for prediction as it does for training', async () => {
    const encoder = await writeTinyEncoder(scratchFolder());
    const { train } = (await readRows(rows, { split })).splits;
    const maxTokens = 64 + createRandom(seed, 'limit').below(64);
    for (const input of [...INPUTS, 'near', 'last4+initial+roles+t']) {
      const render = await createRenderer(encoder, {
        input,
        control: null,
        maxTokens,
        truncation: TRUNCATIONS[(seed >> 2) % 2],
      });
      const items = [...(await render(train, 'train'))];
      expect(items).toHaveLength(train.items.length);
      expect(Math.max(...items.map(({ tokens }) => tokens.length))).toBe(maxTokens);

      const fresh = new Map(
        Array.from(await render(threadsOf(rows).forest, 'test'), ({ id, tokens }) => [id, tokens]),
      );
      expect(items.map(({ id }) => fresh.get(id)!.join())).toEqual(items.map(({ tokens }) => tokens.join()));
    }
  });
});
