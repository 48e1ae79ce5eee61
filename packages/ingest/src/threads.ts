import {
  type DataSettings,
  type DataSummary,
  type Forest,
  type Item,
  type Labelling,
  SINGLE_LABEL,
  UserError,
} from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import { compareText, groupBy } from '@threadwise/lists';
import {
  chainContexts,
  checkShape,
  type Corpus,
  type DataSource,
  knownAuthor,
  listRepairs,
  type Markup,
  MAX_TEXT_LENGTH,
  MAX_VALUE_LENGTH,
  mergeRows,
  type Origin,
  readCorpus,
  readCorrections,
  readTimes,
  type Repairs,
  type Row,
  unmarked,
} from '@threadwise/readers';
import * as z from 'zod';
import { forestOf, growTrees } from './forest.ts';
import { maskNames } from './mask-names.ts';
import { splitItems } from './split.ts';
import { contextRule } from './targets.ts';

/** Messages to classify, with or without labels, and in no split. */
export interface Threads {
  /** Items are in the order of their ids. Their labels are '', unless only labelled ones were asked for. */
  forest: Forest;
  /** An orphan counts as a reply here, since a model can read a chain of one. */
  features: DataSummary['features'];
  /** For a table in which no column gives parents: the setting that names one. */
  whyNoReplies?: string;
  /** Of the labels, where they were read. */
  labelling?: Labelling;
  /** The ids of the items whose labels are from data.corrections, and so merged already. */
  corrected?: ReadonlySet<string>;
  /** Every other message. */
  leftOut: { id: string; reason: string }[];
  repairs: DataSummary['repairs'];
  /** For a table without ids: the rows of each id. Earlier texts have none, and a repeated row gives several. */
  origins?: Map<string, Origin[]>;
}

type ThreadSettings = Pick<DataSettings, 'targets' | 'maskNames' | 'dates' | 'timeUnit' | 'columns'> & Markup;

export const HAS_A_LABEL = 'It has a label already.';

const REASONS = {
  labelled: HAS_A_LABEL,
  'labelled-initial-claim': 'It is an initial claim, and only replies are classified.',
  'labelled-inner-reply': 'It has replies, and only replies that nobody answered are classified.',
};

const id = z.union([z.string().min(1).max(MAX_VALUE_LENGTH), z.int()]).transform(String);
/** Other keys are ignored, but a reply under one of these would pass for an initial claim. */
const misnamed = z.never('Call this parent_id').optional();
const messagesSchema = z.array(
  z.object({
    id,
    parent_id: id.or(z.literal('')).nullish(),
    author: z.union([z.string().max(MAX_VALUE_LENGTH), z.int()]).nullish(),
    time: z.union([z.date(), z.string().max(MAX_VALUE_LENGTH), z.number()]).nullish(),
    text: z.string().max(MAX_TEXT_LENGTH),
    meta: z.unknown().optional(),
    context: z.unknown().optional(),
    parent: misnamed,
    parentId: misnamed,
  }),
);

const metadataSchema = z.array(z.object({ meta: z.string().max(MAX_VALUE_LENGTH).optional() }));

const MOST_CONTEXTS = 1000;
const text = z.string().max(MAX_TEXT_LENGTH);
const contextSchema = z.array(
  z.object({ context: z.union([text, z.array(text).max(MOST_CONTEXTS)]).nullish() }),
);

/** `parent_id` is the id of the message answered. Where none has one, `context` is the text answered, or the earlier texts, oldest first. `time` is a Date, or anything that a table's time column may hold. */
export type ThreadMessage = z.input<typeof messagesSchema>[number];

/** With `unlabelled`, the messages that have a label are context only. */
export async function readThreads(source: DataSource, { unlabelled = false } = {}): Promise<Threads> {
  const repairs: Repairs = new Map();
  const settings = { ...source.settings, skipLabels: !unlabelled };
  return chooseItems(await readCorpus({ ...source, settings }, repairs), settings, unlabelled, repairs);
}

/**
 * The unlabelled messages that would be trained on, were they labelled. Those that a model picks are unlike the rest,
 * so they must not become validation or test items. A stratified split is drawn anew, and cannot be foreseen.
 */
export async function readTrainable(source: DataSource): Promise<Threads> {
  const repairs: Repairs = new Map();
  const corpus = await readCorpus(source, repairs);
  const { split: settings = {} } = source.settings;
  const labelled = new Set(corpus.items.map(({ message }) => message));
  const open = corpus.posts.filter(({ id, isContext }) => !labelled.has(id) && !isContext);
  const ids = new Set(open.map(({ id }) => id));
  if (settings.method !== 'stratified') {
    const asItems = open.map(({ id, split }) => ({ id, message: id, label: '', split }));
    const { items } = splitItems(corpus, growTrees(corpus, new Map()), asItems, settings, new Map());
    for (const { id } of [...items.validation, ...items.test]) ids.delete(id);
  }
  return onlyOf(chooseItems(corpus, source.settings, true, repairs), ids);
}

/** Only the messages that have a label are items. Their labels are spelt as in the data. */
export async function readLabelledThreads(source: DataSource): Promise<Threads> {
  const repairs: Repairs = new Map();
  const corpus = await readCorpus(source, repairs);
  if (corpus.items.length === 0)
    throw new UserError(corpus.whyUnlabelled ?? `${corpus.source} has no labels.`);
  const labels = new Map(corpus.items.map(({ id, label }) => [id, label]));
  const { forest, ...threads } = onlyOf(
    chooseItems(corpus, source.settings, false, repairs),
    new Set(labels.keys()),
  );
  const { labelling = SINGLE_LABEL } = corpus;
  const corrections = await readCorrections(source, labelling);
  for (const [id, { names }] of corrections) labels.set(id, joinLabel(labelling, names));
  const items = forest.items.map((item) => ({ ...item, label: labels.get(item.id)! }));
  return { ...threads, forest: { ...forest, items }, labelling, corrected: new Set(corrections.keys()) };
}

/** `readThreads`, for messages in memory. */
export function threadsOf(messages: readonly ThreadMessage[], settings: ThreadSettings = {}): Threads {
  const repairs: Repairs = new Map();
  const expected = 'a list of objects with id and text, and optionally parent_id, author and time';
  const checked = checkShape('The thread', messages, messagesSchema, expected);
  // A message may have a key of that name for another purpose.
  const metadata = settings.columns?.meta
    ? checkShape('The thread', checked, metadataSchema, 'a short text as meta')
    : [];
  const cells = checked.map(({ time }, index) => ({
    place: `The thread, at [${index}]`,
    value: time instanceof Date ? time.toISOString() : String(time ?? '').trim(),
  }));
  const times = readTimes(cells, settings, repairs);
  const plain = unmarked(settings);
  const rows = checked.map(({ id, parent_id, author, text }, index) => ({
    place: cells[index]!.place,
    id,
    parent: (parent_id ?? '') || null,
    author: knownAuthor(String(author ?? '').trim()),
    time: times[index] ?? null,
    meta: metadata[index]?.meta,
    text: plain(text, cells[index]!.place),
    label: null,
    split: null,
  }));
  const contexts = rows.some(({ parent }) => parent !== null)
    ? []
    : checkShape(
        'The thread',
        checked,
        contextSchema,
        `a text or a list of at most ${MOST_CONTEXTS} texts as context`,
      );
  const earlier = new Map(
    contexts.map(({ context }, i) => [
      rows[i] as Row,
      [context ?? []]
        .flat()
        .filter(Boolean)
        .map((text) => plain(text, rows[i]!.place)),
    ]),
  );
  const { added } = chainContexts(
    contexts.some(({ context }) => context) ? rows : [],
    (row) => earlier.get(row)!,
    rows,
  );
  return chooseItems(mergeRows('The thread', [...rows, ...added], repairs), settings, false, repairs);
}

/** The other messages are context, and are neither classified nor listed as left out. */
export function onlyOf(threads: Threads, ids: ReadonlySet<string>): Threads {
  const named = ({ id }: { id: string }) => ids.has(id);
  const forest = { ...threads.forest, items: threads.forest.items.filter(named) };
  return { ...threads, forest, leftOut: threads.leftOut.filter(named) };
}

function chooseItems(
  corpus: Corpus,
  settings: ThreadSettings,
  unlabelled: boolean,
  repairs: Repairs,
): Threads {
  const trees = growTrees(corpus, repairs);
  if (trees.orphans.size > 0 && !trees.features.includes('replies')) trees.features.unshift('replies');
  maskNames(corpus, trees, settings);
  const labelled = new Set(corpus.items.map(({ message }) => message));
  const candidates = corpus.posts
    .flatMap(({ id, isContext }) => (labelled.has(id) || isContext ? [] : [{ id, message: id }]))
    // A labelled message goes by the ids of its items, as it does in a pipeline's predictions.
    .concat(corpus.items)
    .map(({ id, message }) => ({ id, message, label: '' }))
    .sort((a, b) => compareText(a.id, b.id));

  const ruleFor = contextRule(trees, settings);
  const items: Item[] = [];
  const leftOut: Threads['leftOut'] = [];
  for (const item of candidates) {
    const rule = unlabelled && labelled.has(item.message) ? 'labelled' : ruleFor(item.message);
    if (rule) leftOut.push({ id: item.id, reason: REASONS[rule] });
    else items.push(item);
  }
  return {
    forest: forestOf(items, trees),
    features: trees.features,
    whyNoReplies: corpus.whyNoReplies,
    leftOut,
    repairs: listRepairs(repairs),
    origins: corpus.origins && groupBy(corpus.origins, ({ id }) => id),
  };
}
