import { type DataSummary, type Forest, type Message, type Split, SPLITS } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { quote, quoteAll } from '@threadwise/readers';
import { classCounts, classesOf } from './classes.ts';

/** What the data suggests about an experiment on it, with the figures that it rests on. */
export interface Advice {
  topic: 'balance' | 'label-sets' | 'depth' | 'complex-chains' | 'repeated-texts' | 'size';
  figures: Record<string, number>;
  message: string;
}

/** Below this many training items, fine-tuning an encoder has little to go on. */
const FEW_TO_FINE_TUNE = 1000;
const SKEWED_RATIO = 3;
const FEW_ITEMS = 20;
const SMALL_SHARE = 0.1;

export function advise(splits: Record<Split, Forest>, summary: DataSummary): Advice[] {
  return [
    ...balance(summary),
    ...labelSets(summary),
    ...adviseOnChains(SPLITS.map((split) => splits[split])),
    ...repeatedTexts(summary),
    ...size(summary),
  ];
}

/** The part of the advice that needs no labels. */
export function adviseOnChains(forests: Forest[]): Advice[] {
  const targets = forests.flatMap(targetsOf);
  return targets.some(({ depth }) => depth > 0) ? [depth(targets), ...complexChains(targets)] : [];
}

function targetsOf({ messages, items }: Forest): Message[] {
  const byId = new Map(messages.map((message) => [message.id, message]));
  return items.map(({ message }) => byId.get(message)!);
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function balance({ labelling, splits: { train } }: DataSummary): Advice[] {
  const counts = [...classCounts(labelling, train.labels)].sort(([, a], [, b]) => b - a);
  if (counts.length < 2) return [];
  const [[commonest, most], [rarest, fewest]] = [counts[0]!, counts.at(-1)!];
  const figures = { commonestShare: most / train.items, rarestShare: fewest / train.items };
  const rare = counts.filter(([, items]) => items < FEW_ITEMS).map(([name]) => name);
  const message = [
    `In training, ${quote(commonest)} is on ${percent(figures.commonestShare)} of the items and ${quote(rarest)} on ${percent(figures.rarestShare)}.`,
    most >= SKEWED_RATIO * fewest && 'The classes are skewed, so read the F1 of each, not accuracy.',
    rare.length > 0 &&
      `Under ${FEW_ITEMS} items have ${quoteAll(rare)}: label more, or merge classes with data.mergeLabels.`,
  ];
  return [{ topic: 'balance', figures, message: message.filter(Boolean).join(' ') }];
}

function labelSets({ labelling, splits: { train, test } }: DataSummary): Advice[] {
  if (labelling.task !== 'multilabel' || train.items === 0) return [];
  const seen = new Set(train.labels.map(({ label }) => label));
  const members = sum(train.labels, ({ label, items }) => items * classesOf(labelling, label).length);
  const unseen = sum(test.labels, ({ label, items }) => (seen.has(label) ? 0 : items));
  const figures = { sets: seen.size, labelsPerItem: members / train.items, unseenTestItems: unseen };
  const message =
    `Training has ${seen.size} distinct label sets, and ${figures.labelsPerItem.toFixed(2)} labels an item.` +
    (unseen > 0
      ? ` It lacks the set of ${unseen} of the ${test.items} test items, which no label powerset can then predict.`
      : '');
  return [{ topic: 'label-sets', figures, message }];
}

function depth(targets: Message[]): Advice {
  const claims = Int32Array.from(targets, ({ depth }) => depth + 1).sort();
  const figures = {
    medianClaims: claims[(claims.length - 1) >> 1]!,
    mostClaims: claims.at(-1)!,
    beyondPairShare: claims.filter((length) => length > 2).length / claims.length,
  };
  const message =
    `The median chain has ${figures.medianClaims} claims and the longest ${figures.mostClaims}; ${percent(figures.beyondPairShare)} have more than two.` +
    (figures.beyondPairShare < SMALL_SHARE ? ' So tc reads little that pair does not.' : '');
  return { topic: 'depth', figures, message };
}

function complexChains(targets: Message[]): Advice[] {
  if (targets[0]!.turns === null) return [];
  const complexShare = targets.filter(({ turns, users }) => turns! > users!).length / targets.length;
  const message =
    `${percent(complexShare)} of the chains are complex: an author returns after someone else has answered.` +
    (complexShare < SMALL_SHARE ? ' So the +u inputs can show little but who answers themselves.' : '');
  return [{ topic: 'complex-chains', figures: { complexShare }, message }];
}

function repeatedTexts({ seen }: DataSummary): Advice[] {
  const both = seen ? [seen.validation, seen.test] : [];
  const heldOut = sum(both, ({ items }) => items);
  if (heldOut === 0) return [];
  const repeated = sum(both, ({ copies }) => copies);
  const inTrainingThread = sum(both, (counts) => counts.inTrainingThread);
  const message =
    repeated + inTrainingThread === 0
      ? 'No validation or test item copies a training text, or is in a training thread.'
      : `Of the ${heldOut} validation and test items, ${inTrainingThread} are in a training thread and ${repeated} copy a training text. ` +
        'A model can answer those from memory, so they are set aside from the scores.';
  return [{ topic: 'repeated-texts', figures: { repeated, inTrainingThread, heldOut }, message }];
}

function size({ features, splits: { train, test } }: DataSummary): Advice[] {
  if (!features.includes('replies') || train.items === 0) return [];
  const message = [
    `Training has ${train.items} items.`,
    train.items < FEW_TO_FINE_TUNE &&
      'That is few for fine-tuning, so finding no gain from context says little about larger data.',
    test.items > 0 &&
      `With ${test.items} test items and three seeds, the verdict may miss a gain of under about ${roughlyDetectable(test.items)} points, ` +
        'or a larger one if classes are rare or threads few. An unclear verdict gives the figure for your data.',
  ];
  const figures = { trainItems: train.items, testItems: test.items };
  return [{ topic: 'size', figures, message: message.filter(Boolean).join(' ') }];
}

/**
 * Three standard errors of a difference, which the verdict finds four times in five. The variances, from the seeds and
 * from each item, are those of the simulation in evaluate: two balanced classes and a seed deviation of 1.2.
 */
function roughlyDetectable(testItems: number): number {
  return Math.round(3 * Math.sqrt(0.5 + 1400 / testItems));
}
