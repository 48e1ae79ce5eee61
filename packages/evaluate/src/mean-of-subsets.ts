import {
  byScore,
  bySplit,
  type DataSummary,
  type Ensemble,
  type History,
  type InputStatistics,
  type SeenCounts,
} from '@threadwise/contracts';
import { indexLabels, type Scores } from '@threadwise/labels';
import { mean, sum } from '@threadwise/lists';
import type { Experiment, Run, System } from './experiment.ts';

/**
 * An experiment whose scores are the unweighted means of the subsets' and whose sizes are their sums, to be ranked
 * and tested like any other. It has no items or classes of its own.
 */
export function meanOfSubsets(subsets: readonly Experiment[]): Experiment {
  const summary = pooledSummary(subsets.map((subset) => subset.summary));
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
    seen: pooledSeen(subsets.flatMap(({ seen }) => seen ?? [])),
    bestConstantScore: constants.length === subsets.length ? mean(constants) : null,
    systems: zip(subsets, ({ systems }) => systems).map(meanSystem),
  };
}

function pooledSeen(all: readonly NonNullable<Experiment['seen']>[]): Experiment['seen'] {
  const pooled = (counts: SeenCounts[]): SeenCounts => ({
    items: sum(counts, ({ items }) => items),
    inTrainingThread: sum(counts, ({ inTrainingThread }) => inTrainingThread),
    copies: sum(counts, ({ copies }) => copies),
    enoughUnseen: counts.every(({ enoughUnseen }) => enoughUnseen),
  });
  const [first] = all;
  if (!first) return null;
  return {
    test: {
      ...pooled(all.map(({ test }) => test)),
      scoredThreads: sum(all, ({ test }) => test.scoredThreads),
    },
    validation: first.validation && pooled(all.map(({ validation }) => validation!)),
    folds: first.folds && pooled(all.map(({ folds }) => folds!)),
  };
}

function pooledSummary(summaries: readonly DataSummary[]): DataSummary {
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
  return {
    ...first,
    statistics: first.statistics && pooledStatistics(versions.map(({ statistics }) => statistics!)),
    truncation: first.truncation && pooledStatistics(versions.map(({ truncation }) => truncation!)),
    trials: [],
    runs: [...reported, ...meanRuns(false)],
    reported,
    ensemble: first.ensemble && meanEnsemble(versions.map(({ ensemble }) => ensemble!)),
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

function meanEnsemble(ensembles: readonly Ensemble[]): Ensemble {
  return {
    score: mean(ensembles.map(({ score }) => score)),
    validationScore: mean(ensembles.map(({ validationScore }) => validationScore)),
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
    validationScore: mean(histories.map(({ validationScore }) => validationScore)),
  };
}

function pooledStatistics(all: readonly InputStatistics[]): InputStatistics {
  return {
    splits: bySplit((split) => {
      const of = (key: keyof InputStatistics['splits']['train']) =>
        sum(all, ({ splits }) => splits[split][key]);
      return {
        items: of('items'),
        tokens: of('tokens'),
        truncated: of('truncated'),
        claimsDropped: of('claimsDropped'),
        claimsBefore: of('claimsBefore'),
        shortened: of('shortened'),
      };
    }),
  };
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
