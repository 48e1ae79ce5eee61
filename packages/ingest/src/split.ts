import {
  bySplit,
  type DataSummary,
  type Item,
  type Labelling,
  SINGLE_LABEL,
  type Split,
  SPLITS,
  UserError,
} from '@threadwise/contracts';
import { compareText, groupBy, sum, tally } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { type Corpus, count, type GivenItem, type IngestSettings, type Repairs } from '@threadwise/readers';
import { classesOf } from './classes.ts';
import type { Trees } from './forest.ts';
import { stratify } from './stratify.ts';
import { threadKeys } from './thread-keys.ts';

type SplitSettings = NonNullable<IngestSettings['split']>;
type Method = DataSummary['splitMethod'];

/** An item, with the id and the key of its thread. */
interface Placed extends GivenItem {
  thread: string;
  key: string;
}

export const DEFAULT_SHARES = { train: 80, validation: 10, test: 10 };

export function splitItems(
  corpus: Corpus,
  trees: Trees,
  targets: GivenItem[],
  settings: SplitSettings,
  repairs: Repairs,
): { method: Method; items: Record<Split, Item[]>; keys: Map<string, string> } {
  const fixed = fixedSplits(corpus, settings);
  const method = chooseMethod(corpus, settings, fixed);
  const keys = threadKeys(corpus, trees);
  const all = targets.map((item): Placed => {
    const { thread } = trees.messages.get(item.message)!;
    return { ...item, thread, key: keys.get(thread)! };
  });

  const { labelling = SINGLE_LABEL } = corpus;
  const { shares: asked = DEFAULT_SHARES, seed = 0 } = settings;
  const shares = bySplit((split) => (fixed.includes(split) ? 0 : asked[split]));
  const pool = settings.pool ?? (fixed.length > 0 && SPLITS.filter((split) => !fixed.includes(split)));
  let placed: Placed[];
  if (method === 'given') {
    placed = withGivenSplits(all, corpus, trees, repairs);
  } else if (pool) {
    const given = withGivenSplits(all, corpus, trees, repairs);
    const pooled = given.filter(({ split }) => pool.includes(split!));
    const kept = given.filter(({ split }) => !pool.includes(split!) && shares[split!] === 0);
    count(repairs, 'unpooled-item', given.length - pooled.length - kept.length);
    placed = assignSplits(pooled, labelling, method, shares, seed).concat(kept);
  } else {
    placed = assignSplits(all, labelling, method, shares, seed);
  }

  countCrossings(placed, repairs);
  const grouped = groupBy(placed, ({ split }) => split);
  const items = bySplit((split) =>
    (grouped.get(split) ?? [])
      .map(({ id, message, label }) => ({ id, message, label }))
      .sort((a, b) => compareText(a.id, b.id)),
  );
  return { method, items, keys };
}

/** The splits whose files are named in the settings, and are not re-split. */
function fixedSplits({ heldOut = [] }: Corpus, { pool = [] }: SplitSettings): Split[] {
  if (heldOut.includes('test') && pool.includes('test')) {
    throw new UserError(
      'data.split.pool names test, which would train on data.testPath. Take test out of the pool, or give all the files in data.path.',
    );
  }
  return heldOut.filter((split) => !pool.includes(split));
}

function chooseMethod({ source, posts, items }: Corpus, settings: SplitSettings, fixed: Split[]): Method {
  const given = new Set([posts, items].flatMap((rows) => rows.flatMap(({ split }) => split ?? [])));
  const hasSplits = given.size > 0;
  const idle = (['shares', 'seed', 'pool'] as const).find((key) => settings[key] !== undefined);
  if (fixed.length === 2) {
    if (!idle && (settings.method ?? 'given') === 'given') return 'given';
    throw new UserError(
      `data.split.${idle ?? 'method'} has no effect, since data.validationPath and data.testPath leave nothing to split. Remove it, or one of them.`,
    );
  }
  const method = settings.method ?? (hasSplits ? 'given' : 'hashed');
  // The split that has no file comes out of data.path.
  if (method === 'given' && fixed.length > 0 && !SPLITS.every((split) => given.has(split))) return 'hashed';
  if (!hasSplits && (method === 'given' || settings.pool)) {
    const setting = settings.pool ? 'data.split.pool' : 'data.split.method: given';
    throw new UserError(`${source} has no splits of its own. Add a split column, or remove ${setting}.`);
  }
  if (method === 'given' && idle) {
    throw new UserError(
      `data.split.${idle} has no effect on the splits given in ${source}. ` +
        'Remove it, or set data.split.method to hashed.',
    );
  }
  return method;
}

function withGivenSplits(items: Placed[], corpus: Corpus, trees: Trees, repairs: Repairs): Placed[] {
  if (items.every(({ split }) => split !== null)) return items;
  const marked = corpus.posts.filter(({ split }) => split !== null);
  const splitsBy = (groupOf: (thread: string) => string) =>
    new Map(
      Array.from(
        groupBy(marked, ({ id }) => groupOf(trees.messages.get(id)!.thread)),
        ([group, rows]) => [group, crossesSplits(rows) ? null : rows[0]!.split],
      ),
    );
  const conversations = threadKeys(corpus, trees, () => null);
  const ofThread = splitsBy((thread) => thread);
  const ofConversation = splitsBy((thread) => conversations.get(thread)!);
  return items.flatMap((item) => {
    if (item.split !== null) return [item];
    const split = ofThread.get(item.thread) ?? ofConversation.get(conversations.get(item.thread)!);
    count(repairs, split ? 'inherited-split' : 'no-split');
    return split ? [{ ...item, split }] : [];
  });
}

export function asFractions(sizes: Record<Split, number>): Record<Split, number> {
  return bySplit((split) => sizes[split] / sum(SPLITS, (other) => sizes[other]));
}

/** The hashed split of the threads with this key, and their turn in stratifying. */
export function draw(
  key: string,
  shares: Record<Split, number>,
  seed: number,
): { split: Split; rank: number } {
  const random = createRandom(seed, 'split', key);
  let rest = random.uniform();
  const split = SPLITS.find((candidate) => (rest -= shares[candidate]) < 0);
  return { split: split ?? SPLITS.findLast((last) => shares[last] > 0)!, rank: random.uniform() };
}

function assignSplits(
  items: Placed[],
  labelling: Labelling,
  method: Method,
  sizes: Record<Split, number>,
  seed: number,
): Placed[] {
  const shares = asFractions(sizes);
  const groups = Array.from(
    groupBy(items, ({ key }) => key),
    ([key, members]) => ({ members, ...draw(key, shares, seed) }),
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
