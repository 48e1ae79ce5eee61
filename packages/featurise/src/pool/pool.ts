import { join } from 'node:path';
import {
  FOLDS,
  type Forest,
  type Grouped,
  GROUPS,
  INPUT_STATISTICS,
  POOL_IDS,
  POOL_PARTS,
  POOL_TEXTS,
  type Task,
  THREAD_GROUPS,
} from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { readParquet, writeJson, writeParquet } from '@threadwise/tables';
import { findCopies } from '@threadwise/texts';
import { packForest } from '../packed-forest.ts';
import { type Sampled, sampleItems } from '../sample.ts';
import { emptyStatistics, type ForestFiles, readForest } from '../split-files.ts';
import { assignFolds } from './folds.ts';

export interface PoolSettings extends Sampled {
  folds: number;
  seed: number;

  scoreOn: 'unseen' | 'all';
}

export interface PoolInputs extends ForestFiles {
  /** threads.parquet */
  threads: string;
}

interface Row extends Grouped {
  id: string;
  text: string;
}

/** Joins the training and validation splits, splits them into folds, and writes the tables of contracts/pool.ts. */
export const pool: Task<PoolSettings, PoolInputs> = async (settings, inputs, out) => {
  const { folds, seed, trainShare, scoreOn } = settings;
  const [train, validation] = [await readForest(inputs, 'train'), await readForest(inputs, 'validation')];
  // A given split may divide a thread, and then both hold some of its messages.
  const messages = new Map(train.messages.concat(validation.messages).map((one) => [one.id, one]));
  const joined = { messages: [...messages.values()], items: train.items.concat(validation.items) };
  if (trainShare < 1)
    joined.items = sampleItems(packForest(joined), trainShare).map((row) => joined.items[row]!);
  const threads = await readParquet(inputs.threads, THREAD_GROUPS);
  const groups = new Map(threads.map(({ thread, group }) => [thread, group]));
  // By content, so that neither ids nor the order of the data's rows bear on a fit. No label orders the test items.
  const byContent = (a: Row, b: Row) => compareText(a.text, b.text) || a.group - b.group;
  const rows = {
    development: rowsOf(joined, groups).sort((a, b) => byContent(a, b) || compareText(a.label, b.label)),
    test: rowsOf(await readForest(inputs, 'test'), groups).sort(byContent),
  };

  const grouped = renumberGroups(rows.development.concat(rows.test));
  const development = grouped.slice(0, rows.development.length);
  const assigned = assignFolds(development, folds, seed);
  const copies = scoreOn === 'all' ? new Set() : copiesAcrossFolds(rows.development, assigned);
  const folded = development.map((item, row) => ({
    ...item,
    fold: assigned[row]!,
    seen: copies.has(row) ? 'copy' : null,
  }));
  await writeParquet(join(out, 'folds.parquet'), FOLDS, folded);
  await writeParquet(join(out, 'groups.parquet'), GROUPS, grouped);
  for (const part of POOL_PARTS) {
    await writeParquet(join(out, `ids.${part}.parquet`), POOL_IDS, rows[part]);
    await writeParquet(join(out, `texts.${part}.parquet`), POOL_TEXTS, rows[part]);
  }
  const counted = ({ length }: Row[]) => ({ ...emptyStatistics(), items: length });
  await writeJson(join(out, 'statistics.json'), INPUT_STATISTICS, {
    splits: { train: counted(rows.development), validation: counted([]), test: counted(rows.test) },
  });
};

function rowsOf(forest: Forest, groups: Map<string, number>): Row[] {
  const messages = new Map(forest.messages.map((message) => [message.id, message]));
  return forest.items.map(({ id, label, message }) => {
    const { text, thread } = messages.get(message)!;
    return { id, text, label, group: groups.get(thread)! };
  });
}

/** The rows whose text copies one of another fold. */
function copiesAcrossFolds(rows: readonly Row[], folds: readonly number[]): Set<number> {
  const textAt = (row: number) => rows[row]!.text;
  return new Set(
    [...new Set(folds)].flatMap((fold) => {
      const held = [...rows.keys()].filter((row) => folds[row] === fold);
      const learnt = [...rows.keys()].filter((row) => folds[row] !== fold);
      const [isCopy] = findCopies([held.map(textAt)], learnt.map(textAt));
      return held.filter((_, i) => isCopy![i]);
    }),
  );
}

/** In the order in which they first occur, so that later rows change no earlier number. */
function renumberGroups(rows: readonly Row[]): Grouped[] {
  const numbers = new Map<number, number>();
  return rows.map(({ label, group }) => {
    if (!numbers.has(group)) numbers.set(group, numbers.size);
    return { label, group: numbers.get(group)! };
  });
}
