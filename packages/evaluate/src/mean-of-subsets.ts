import {
  byScore,
  bySplit,
  type DataSummary,
  type History,
  type InputStatistics,
  type SeenCounts,
  type Split,
} from '@threadwise/contracts';
import { indexLabels, type Scores } from '@threadwise/labels';
import { mean, meanRow, sum } from '@threadwise/lists';
import type { Experiment, Run, System } from './experiment.ts';

/**
 * An experiment whose scores are the unweighted means of the subsets' and whose sizes are their sums, to be ranked
 * and tested like any other. It has no items or classes of its own.
 */
export function meanOfSubsets(subsets: readonly Experiment[]): Experiment {
  const summary = summedSummary(subsets.map((subset) => subset.summary));
  const index = indexLabels(summary.labelling, []);
  const constants = subsets.flatMap(({ bestConstantScore }) => bestConstantScore ?? []);
  return {
    summary,
    test: {
      index,
      ids: [],
      truth: new Int32Array(),
      targets: [],
      conversations: [],
      messages: new Map(),
      setAside: new Set(),
    },
    seen: summedSeen(subsets.flatMap(({ seen }) => seen ?? [])),
    bestConstantScore: constants.length === subsets.length ? mean(constants) : null,
    systems: zip(subsets, ({ systems }) => systems).map(meanSystem),
  };
}

function summedSeen(all: readonly NonNullable<Experiment['seen']>[]): Experiment['seen'] {
  const summed = (counts: SeenCounts[]): SeenCounts => ({
    items: sum(counts, ({ items }) => items),
    inTrainingThread: sum(counts, ({ inTrainingThread }) => inTrainingThread),
    copies: sum(counts, ({ copies }) => copies),
    enoughUnseen: counts.every(({ enoughUnseen }) => enoughUnseen),
  });
  const [first] = all;
  if (!first) return null;
  return {
    test: {
      ...summed(all.map(({ test }) => test)),
      scoredThreads: sum(all, ({ test }) => test.scoredThreads),
    },
    validation: first.validation && summed(all.map(({ validation }) => validation!)),
    folds: first.folds && summed(all.map(({ folds }) => folds!)),
  };
}

function summedSummary(summaries: readonly DataSummary[]): DataSummary {
  const first = summaries[0]!;
  return {
    ...first,
    labelling: { task: first.labelling.task, targets: [] },
    messages: sum(summaries, ({ messages }) => messages),
    threads: sum(summaries, ({ threads }) => threads),
    splits: bySplit((split) => ({
      threads: sum(summaries, ({ splits }) => splits[split].threads),
      items: sum(summaries, ({ splits }) => splits[split].items),
      labels: [],
      chainLengths: [],
    })),
    agreement: undefined,
    repairs: [],
  };
}

/** Runs are matched in the order of their seeds. To match them by rank would widen their spread. */
function meanSystem(versions: readonly System[]): System {
  const first = versions[0]!;
  const meanRuns = (isReported: boolean) =>
    zip(versions, ({ runs, reported }) => runs.filter((run) => reported.includes(run) === isReported)).map(
      meanRun,
    );
  const reported = meanRuns(true);
  const ensembles = versions.map(({ ensemble }) => ensemble!);
  return {
    ...first,
    statistics: first.statistics && summedStatistics(versions.map(({ statistics }) => statistics!)),
    truncation: first.truncation && summedStatistics(versions.map(({ truncation }) => truncation!)),
    trials: [],
    effects: undefined,
    runs: [...reported, ...meanRuns(false)],
    reported,
    ensemble: first.ensemble && byKey(ensembles, mean),
    versions,
    resamples: zip(versions, ({ resamples }) => resamples).map(mean),
    draws: zip(versions, ({ draws }) => draws).map((draws) => ({
      trainShare: draws[0]!.trainShare,
      trainItems: sum(draws, ({ trainItems }) => trainItems),
      score: mean(draws.map(({ score }) => score)),
    })),
  };
}

function meanRun(runs: readonly Run[]): Run {
  const of = (key: Exclude<keyof Scores, 'classF1'>) => mean(runs.map(({ scores }) => scores[key]));
  return {
    predicted: new Int32Array(),
    history: runs[0]!.history && meanHistory(runs.map(({ history }) => history!)),
    allItemsScore: runs.some((run) => run.allItemsScore !== undefined)
      ? mean(runs.map((run) => run.allItemsScore ?? run.scores.score))
      : undefined,
    scores: { score: of('score'), ...byScore(of), classF1: [] },
  };
}

/** It keeps the settings that every subset chose alike. */
function meanHistory(histories: readonly History[]): History {
  const { seed, settings } = histories[0]!;
  const shared = Object.entries(settings).filter(([key, value]) =>
    histories.every((history) => history.settings[key] === value),
  );
  return {
    seed,
    settings: Object.fromEntries(shared),
    epochs: [],
    bestEpoch: null,
    weights: histories[0]!.weights && meanRow(histories.map(({ weights }) => weights!)),
    validationScore: mean(histories.map(({ validationScore }) => validationScore)),
  };
}

function summedStatistics(all: readonly InputStatistics[]): InputStatistics {
  const counts = (split: Split) => all.map(({ splits }) => splits[split]);
  return { splits: bySplit((split) => byKey(counts(split), sum)) };
}

function byKey<T extends Record<string, number>>(
  all: readonly T[],
  combine: (values: number[]) => number,
): T {
  const entries = Object.keys(all[0]!).map((key) => [key, combine(all.map((one) => one[key]!))]);
  return Object.fromEntries(entries) as T;
}

/** The first of each owner's list, then the second of each, and so on. */
function zip<Owner, T>(owners: readonly Owner[], listOf: (owner: Owner) => readonly T[]): T[][] {
  const lists = owners.map(listOf);
  if (lists.some(({ length }) => length !== lists[0]!.length)) {
    throw new RangeError(
      `Expected as many from each subset, but got ${lists.map(({ length }) => length).join(', ')}.`,
    );
  }
  return lists[0]!.map((_, i) => lists.map((list) => list[i]!));
}
