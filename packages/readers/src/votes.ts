import { type DataSettings, type Labelling, SINGLE_LABEL } from '@threadwise/contracts';
import { joinLabel, labelParts, majority } from '@threadwise/labels';
import { compareText, groupBy, memoised } from '@threadwise/lists';
import type { Corpus, IngestSettings } from './corpus.ts';
import { labelKey, mergedNames } from './label-spellings.ts';
import { count, type Repairs } from './repairs.ts';

/** What one row says of a message's label. */
export interface Voting {
  label: string | null;
  /** Where its cell holds several annotators' labels, of which `label` is one. */
  votes?: string[];
  annotator?: string;
}

/** The first of a cell's votes as its label, and all of them if there are several. */
export function voting(votes: string[] = [], annotator?: string): Voting {
  return {
    label: votes[0] ?? null,
    votes: votes.length > 1 ? votes : undefined,
    annotator: annotator || undefined,
  };
}

/** Equal for two spellings of one class, set or list of classes. */
function wholeLabelKey(labelling: Labelling, label: string): string {
  return joinLabel(labelling, labelParts(labelling, label).map(labelKey));
}

/** From the rows of each message to one of its labels, and to the votes of those that have several. */
export function gatherVotes(rowsById: ReadonlyMap<string, Voting[]>, labelling: Labelling) {
  const labels = new Map<string, string>();
  const ballots = new Map<string, string[]>();
  // Rows that are merely repeated are no votes.
  let areVotes = false;
  for (const [id, rows] of rowsById) {
    const votes = votesIn(
      rows.filter(({ label }) => label !== null),
      labelling,
    ).sort(compareText);
    if (votes.length > 0) labels.set(id, votes.at(-1)!);
    if (votes.length < 2) continue;
    ballots.set(id, votes);
    areVotes ||=
      rows.some((row) => row.votes ?? row.annotator) ||
      new Set(votes.map((vote) => wholeLabelKey(labelling, vote))).size > 1;
  }
  return { labels, ballots: areVotes ? ballots : undefined };
}

/** An annotator's rows add up to one set, or give each of their classes once. */
function votesIn(rows: Voting[], labelling: Labelling): string[] {
  if (rows.length === 1) return rows[0]!.votes ?? [rows[0]!.label!];
  return [
    ...groupBy(rows, (row) => (row.votes ? JSON.stringify(row.votes) : (row.annotator ?? row))).values(),
  ].flatMap((own) => {
    const labels = own.map(({ label }) => label!).sort(compareText);
    if (own[0]!.votes) return own[0]!.votes;
    if (labelling.task === 'multilabel')
      return joinLabel(
        labelling,
        labels.flatMap((set) => labelParts(labelling, set)),
      );
    return [...new Map(labels.map((label) => [wholeLabelKey(labelling, label), label])).values()];
  });
}

/** From a label to one of keys, which is equal for all that data.mergeLabels or spelling makes one. */
export function mergedKeys(
  labelling: Labelling,
  settings: Pick<DataSettings, 'mergeLabels'>,
): (label: string) => string {
  const keyOf = mergedKey(settings);
  return (label) => joinLabel(labelling, labelParts(labelling, label).map(keyOf));
}

function mergedKey(settings: Pick<DataSettings, 'mergeLabels'>): (name: string) => string {
  const merged = mergedNames(settings);
  return memoised((name) => labelKey(merged.get(labelKey(name)) ?? name));
}

/** Gives each message with several votes their majority, in a voter's spelling. Classes that will be merged vote together. */
export function settleVotes(corpus: Corpus, settings: IngestSettings, repairs: Repairs): Corpus {
  const { ballots, labelling = SINGLE_LABEL } = corpus;
  if (!ballots) return corpus;
  const [keyed, keyOf] = [mergedKeys(labelling, settings), mergedKey(settings)];
  const items = corpus.items.flatMap((item) => {
    const votes = ballots.get(item.id);
    if (!votes) return item;
    const keys = votes.map(keyed);
    const winner = majority(labelling, keys);
    if (new Set(keys).size > 1) count(repairs, winner === null ? 'tied-votes' : 'majority-vote');
    if (winner === null) return [];
    const spellings = new Map(
      votes.flatMap((vote) => labelParts(labelling, vote)).map((name) => [keyOf(name), name]),
    );
    return {
      ...item,
      label: joinLabel(
        labelling,
        labelParts(labelling, winner).map((key) => spellings.get(key)!),
      ),
    };
  });
  const allTied = `${corpus.source}: the votes of every message are tied. If its labels are sets, set data.task to multilabel, with data.votes: false.`;
  return { ...corpus, items, ...(items.length === 0 && { whyUnlabelled: allTied }) };
}
