import {
  bySplit,
  compareText,
  type DataSummary,
  type Item,
  type Labelling,
  SINGLE_LABEL,
  type Split,
  SPLITS,
  UserError,
} from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { classesOf } from './classes.ts';
import type { Corpus, GivenItem, IngestSettings } from './corpus.ts';
import type { Trees } from './forest.ts';
import { groupBy, tally } from './grouping.ts';
import { count, type Repairs } from './repairs.ts';
import { stratify } from './stratify.ts';
import { threadKeys } from './thread-keys.ts';

type SplitSettings = NonNullable<IngestSettings['split']>;
type Method = DataSummary['splitMethod'];

/** An item, with the id and the key of its thread. */
interface Placed extends GivenItem {
  thread: string;
  key: string;
}

const DEFAULT_SHARES = { train: 80, validation: 10, test: 10 };

export function splitItems(
  corpus: Corpus,
  trees: Trees,
  targets: GivenItem[],
  settings: SplitSettings,
  repairs: Repairs,
): { method: Method; items: Record<Split, Item[]>; keys: Map<string, string> } {
  const method = chooseMethod(corpus, settings);
  const keys = threadKeys(corpus, trees);
  const all = targets.map((item): Placed => {
    const { thread } = trees.messages.get(item.message)!;
    return { ...item, thread, key: keys.get(thread)! };
  });

  const { labelling = SINGLE_LABEL } = corpus;
  const { pool, shares = DEFAULT_SHARES, seed = 0 } = settings;
  let placed: Placed[];
  if (method === 'given') {
    placed = withGivenSplits(all, corpus, trees, repairs);
  } else if (pool) {
    const given = withGivenSplits(all, corpus, trees, repairs);
    const pooled = given.filter(({ split }) => pool.includes(split!));
    const kept = given.filter(({ split }) => !pool.includes(split!) && shares[split!] === 0);
    count(repairs, 'unpooled-item', given.length - pooled.length - kept.length);
    placed = deal(pooled, labelling, method, shares, seed).concat(kept);
  } else {
    placed = deal(all, labelling, method, shares, seed);
  }

  countCrossings(placed, repairs);
  const dealt = groupBy(placed, ({ split }) => split);
  const items = bySplit((split) =>
    (dealt.get(split) ?? [])
      .map(({ id, message, label }) => ({ id, message, label }))
      .sort((a, b) => compareText(a.id, b.id)),
  );
  return { method, items, keys };
}

function chooseMethod({ source, posts, items }: Corpus, settings: SplitSettings): Method {
  const hasSplits = [posts, items].some((rows) => rows.some(({ split }) => split !== null));
  const method = settings.method ?? (hasSplits ? 'given' : 'hashed');
  if (!hasSplits && (method === 'given' || settings.pool)) {
    const setting = settings.pool ? 'data.split.pool' : 'data.split.method: given';
    throw new UserError(`${source} has no splits of its own. Add a split column, or remove ${setting}.`);
  }
  const idle = (['shares', 'seed', 'pool'] as const).find((key) => settings[key] !== undefined);
  if (method === 'given' && idle) {
    throw new UserError(
      `data.split.${idle} has no effect on the splits given in ${source}. ` +
        'Remove it, or set data.split.method to hashed or stratified.',
    );
  }
  return method;
}

function withGivenSplits(
  items: Placed[],
  { posts }: Corpus,
  { messages }: Trees,
  repairs: Repairs,
): Placed[] {
  const marked = groupBy(
    posts.filter(({ split }) => split !== null),
    ({ id }) => messages.get(id)!.thread,
  );
  const splitOf = new Map(
    Array.from(marked, ([thread, rows]) => [thread, crossesSplits(rows) ? null : rows[0]!.split]),
  );
  return items.flatMap((item) => {
    if (item.split !== null) return [item];
    const split = splitOf.get(item.thread);
    count(repairs, split ? 'inherited-split' : 'no-split');
    return split ? [{ ...item, split }] : [];
  });
}

function deal(
  items: Placed[],
  labelling: Labelling,
  method: Method,
  sizes: Record<Split, number>,
  seed: number,
): Placed[] {
  const shares = bySplit((split) => sizes[split] / SPLITS.reduce((sum, other) => sum + sizes[other], 0));
  const last = SPLITS.findLast((split) => shares[split] > 0)!;
  const groups = Array.from(
    groupBy(items, ({ key }) => key),
    ([key, members]) => {
      const random = createRandom(seed, 'split', key);
      let rest = random.uniform();
      const split = SPLITS.find((candidate) => (rest -= shares[candidate]) < 0) ?? last;
      return { members, split, rank: random.uniform() };
    },
  );
  if (method === 'stratified') {
    // A stratum for each class and, where a label is several classes, for each combination.
    const classesIn = ({ label }: Item) => classesOf(labelling, label).map((name) => `class ${name}`);
    const strataOf = (item: Item) =>
      labelling.task === 'single-label' ? classesIn(item) : [`set ${item.label}`, ...classesIn(item)];
    const counted = groups
      .sort((a, b) => a.rank - b.rank)
      // Sorted, since the order of a sum changes its rounding.
      .map((group) =>
        Object.assign(group, { strata: tally(group.members.flatMap(strataOf).sort(compareText)) }),
      );
    stratify(counted, shares, new Set(items.flatMap(classesIn)));
  }
  return groups.flatMap(({ members, split }) => members.map((item) => ({ ...item, split })));
}

function countCrossings(items: Placed[], repairs: Repairs): void {
  for (const group of groupBy(items, ({ key }) => key).values()) {
    if (!crossesSplits(group)) continue;
    const threads = [...groupBy(group, ({ thread }) => thread).values()];
    count(repairs, 'thread-across-splits', threads.filter((thread) => crossesSplits(thread)).length);
    if (threads.length > 1) count(repairs, 'text-across-splits');
  }
}

function crossesSplits(rows: { split: Split | null }[]): boolean {
  return rows.some(({ split }) => split !== rows[0]!.split);
}
