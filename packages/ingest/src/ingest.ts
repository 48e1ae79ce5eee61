import { join } from 'node:path';
import {
  bySplit,
  DATA_SUMMARY,
  type DataSummary,
  type Forest,
  type Item,
  ITEMS,
  LABELLING,
  MESSAGES,
  SINGLE_LABEL,
  type Split,
  SPLITS,
  type Task,
  TEST_SIGHTINGS,
  THREAD_GROUPS,
  type ThreadGroup,
  UserError,
} from '@threadwise/contracts';
import { countSeen, itemsToChooseOn } from '@threadwise/labels';
import { compareText, tally } from '@threadwise/lists';
import {
  type DataSource,
  type IngestInputs,
  type IngestSettings,
  listRepairs,
  readCorpus,
  readCorrections,
  type Repairs,
} from '@threadwise/readers';
import { writeJson, writeParquet } from '@threadwise/tables';
import { isStockReply, textKey } from '@threadwise/texts';
import { agreementOf } from './agreement.ts';
import { correctLabels } from './corrections.ts';
import { forestOf, growTrees, type Trees } from './forest.ts';
import { settleClasses } from './labels.ts';
import { maskNames } from './mask-names.ts';
import { mergeRepeatedTexts } from './repeated-texts.ts';
import { findSightings, type Sightings } from './sightings.ts';
import { splitItems } from './split.ts';
import { chooseTargets } from './targets.ts';
import { numberThreadGroups } from './thread-groups.ts';
import { threadKeys } from './thread-keys.ts';

export interface Data {
  splits: Record<Split, Forest>;
  threads: ThreadGroup[];
  /** Each thread's key, which may hold names that are masked everywhere else. */
  keys: Map<string, string>;
  sightings: Sightings;
  summary: DataSummary;
  whyUnlabelled?: string;
}

export const ingest: Task<IngestSettings, IngestInputs> = async (settings, inputs, out) => {
  const { splits, threads, sightings, summary } = await readData({ settings, inputs });
  for (const split of SPLITS) {
    await writeParquet(join(out, `messages.${split}.parquet`), MESSAGES, splits[split].messages);
    await writeParquet(join(out, `items.${split}.parquet`), ITEMS, splits[split].items);
  }
  await writeParquet(join(out, 'scored.validation.parquet'), ITEMS, itemsToChooseOn(sightings.validation));
  await writeParquet(join(out, 'seen.test.parquet'), TEST_SIGHTINGS, sightings.test);
  await writeParquet(join(out, 'threads.parquet'), THREAD_GROUPS, threads);
  await writeJson(join(out, 'summary.json'), DATA_SUMMARY, summary);
  await writeJson(join(out, 'labelling.json'), LABELLING, summary.labelling);
};

/** Data with no labels is refused, unless `allowUnlabelled`: then it has no items, and `whyUnlabelled` says why. */
export async function readData(source: DataSource, { allowUnlabelled = false } = {}): Promise<Data> {
  const { settings } = source;
  const repairs: Repairs = new Map();
  const corpus = await readCorpus(source, repairs);
  const whyUnlabelled = corpus.items.length === 0 ? corpus.whyUnlabelled : undefined;
  if (whyUnlabelled && !allowUnlabelled) throw new UserError(whyUnlabelled);
  const { labelling = SINGLE_LABEL } = corpus;
  const trees = growTrees(corpus, repairs);
  const classes = settleClasses(corpus, settings, repairs);
  const targets = chooseTargets(classes.items, trees, settings, repairs);
  const distinct = mergeRepeatedTexts(targets, labelling, trees, repairs);
  const { method, items: keyed, keys } = splitItems(corpus, trees, distinct, settings.split ?? {}, repairs);
  const mended =
    source.inputs.corrections &&
    correctLabels(keyed, await readCorrections(source, labelling), labelling, repairs);
  const named = classes.name(mended?.items ?? keyed);
  // A thread that is posted again under other ids is the same thread. One that also opens with "hi" is not.
  const sameThreads = threadKeys(corpus, trees, (text) => (isStockReply(text) ? null : textKey(text)));
  // After the keys, since initial claims are equal or differ whoever answers them.
  maskNames(corpus, trees, settings);
  const look = settings.scoreOn !== 'all';
  const sightings = findSightings({ corpus, trees, threads: sameThreads, look }, named, repairs);
  const items = { ...named, train: sightings.train };
  const splits = bySplit((split) => forestOf(items[split], trees));
  return {
    whyUnlabelled,
    sightings,
    splits,
    keys,
    threads: numberThreadGroups(Object.values(splits), keys, corpus, trees),
    summary: {
      layout: settings.format,
      tools: corpus.tools,
      markup: corpus.markup,
      columns: corpus.columns,
      synthetic: settings.synthetic ?? false,
      labelling,
      messages: trees.messages.size,
      threads: trees.roots.length,
      features: trees.features,
      splitMethod: method,
      splits: bySplit((split) => describeItems(items[split], trees)),
      seen: look
        ? { validation: countSeen(sightings.validation), test: countSeen(sightings.test) }
        : undefined,
      agreement: agreementOf(corpus, settings, items.test),
      corrected: mended?.corrected,
      repairs: listRepairs(repairs),
    },
  };
}

function describeItems(items: Item[], { messages }: Trees): DataSummary['splits'][Split] {
  const targets = items.map(({ message }) => messages.get(message)!);
  return {
    threads: new Set(targets.map(({ thread }) => thread)).size,
    items: items.length,
    labels: [...tally(items.map(({ label }) => label))]
      .sort(([a], [b]) => compareText(a, b))
      .map(([label, items]) => ({ label, items })),
    chainLengths: [...tally(targets.map(({ depth }) => depth + 1))]
      .sort(([a], [b]) => a - b)
      .map(([claims, items]) => ({ claims, items })),
  };
}
