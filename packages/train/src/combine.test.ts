import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  HELD_OUT,
  HELD_OUT_ROWS,
  HISTORY,
  ITEMS,
  MESSAGES,
  POOL_IDS,
  SILENT,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { indicators, labelSpace, probabilities, scoreOf } from '@threadwise/labels';
import { inTurn, mean } from '@threadwise/lists';
import { createRandom, type Random } from '@threadwise/random';
import { readJson, readParquet, writeParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { forestOf } from '../../../test/support/forests.ts';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { combineRuns } from './combine.ts';

const CLASSES = ['a', 'b', 'c'];
const SPACE = labelSpace(SINGLE_LABEL, 'relevance', CLASSES);

/** Each member lists the items in an order of its own. Gives the validation score, and that of the kept probabilities. */
async function combineMembers(
  count: number,
  seed: number,
  opinion: (truth: string, random: Random) => number[],
) {
  const folder = scratchFolder();
  const random = createRandom(seed);
  const forest = forestOf(
    Array.from({ length: 45 }, (_, i) => ({ id: `m${i}`, text: '', label: CLASSES[i % 3] })),
  );
  const [messages, items, model] = ['messages', 'items', 'model'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  await writeParquet(messages, MESSAGES, forest.messages);
  await writeParquet(items, ITEMS, forest.items);
  writeFileSync(model, JSON.stringify({ space: SPACE }));
  const members = await inTurn([...Array(count).keys()], async (m) => {
    const own = random.shuffle(forest.items);
    const [ids, heldOut] = [join(folder, `ids-${m}`), join(folder, `held-${m}`)];
    await writeParquet(ids, POOL_IDS, own);
    await writeParquet(
      heldOut,
      HELD_OUT_ROWS,
      own.map(({ label }, row) => ({
        truth: label,
        row,
        probabilities: probabilities(SPACE, opinion(label, random)),
      })),
    );
    return { models: [model], heldOut: [heldOut], ids };
  });
  const out = join(folder, 'out');
  mkdirSync(out);
  await combineRuns({ seed: 0 }, { members, items, groups: { messages, items } }, out, SILENT);
  const held = await readParquet(join(out, 'held-out.parquet'), HELD_OUT);
  return {
    reported: (await readJson(join(out, 'history.json'), HISTORY)).validationScore,
    kept: scoreOf(
      SPACE,
      held.map(({ truth }) => truth),
      held.map((item) => item.probabilities),
    ),
  };
}

test('joins the members by id', async () => {
  expect((await combineMembers(3, 1, (truth) => indicators(SPACE, truth))).reported).toBe(100);
});

test('members that guess get the score of chance, however many there are to weight', async () => {
  const guess = (_: string, random: Random) => CLASSES.map(() => 3 * random.normal());
  const tries = await inTurn([...Array(20).keys()], (seed) => combineMembers(12, seed, guess));
  expect(mean(tries.map(({ reported }) => reported))).toBeLessThan(100 / 3 + 1);
  // Weights that are fitted to these very items score 36.
  expect(mean(tries.map(({ kept }) => kept))).toBeLessThan(100 / 3 + 1);
});
