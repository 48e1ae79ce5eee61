import { isDeepStrictEqual } from 'node:util';
import { byScore, bySplit, type InputStatistics, type SystemResult } from '@threadwise/contracts';
import type { Scores } from '@threadwise/labels';
import { mean } from '@threadwise/lists';
import { confusion, cooccurrence } from './class-matrix.ts';
import {
  isDeterministic,
  roleOf,
  type System,
  testScores,
  type TestSet,
  trainingSettings,
  validationScores,
} from './experiment.ts';
import { percent, spread } from './spread.ts';

/** A row of the results. */
export function systemResult(system: System, { index, truth }: TestSet): SystemResult {
  const { name, model, input, control, encoder, runs, reported, statistics } = system;
  const validation = validationScores(system);
  const over = (read: (scores: Scores) => number) => spread(reported.map(({ scores }) => read(scores)));
  const score = spread(testScores(system));
  const predictions = reported.map(({ predicted }) => predicted);
  return {
    name,
    role: roleOf(system),
    model,
    input,
    control,
    encoder,
    members:
      system.members?.map((member, i) => ({
        name: member,
        weight: mean(reported.map(({ history }) => history!.weights![i]!)),
      })) ?? null,
    effects: system.effects ?? null,
    deterministic: isDeterministic(system),
    score,
    jss: index.labelling.task === 'multilabel' ? score : null,
    targetF1: index.labelling.task === 'multi-target' ? score : null,
    ...byScore((key) => over((scores) => scores[key])),
    classF1: index.classes.map((_, c) => over(({ classF1 }) => classF1[c]!)),
    allRunsScore: spread(runs.map(({ scores }) => scores.score)),
    allItemsScore:
      reported[0]!.allItemsScore === undefined ? null : spread(reported.map((run) => run.allItemsScore!)),
    validationScore: validation.length > 0 ? spread(validation) : null,
    folds: system.folds ?? null,
    ensemble: system.ensemble ?? null,
    confusion: confusion(index, truth, predictions),
    cooccurrence: cooccurrence(index, predictions),
    settings: trainingSettings(system),
    trials: system.trials.map((trial) => ({
      settings: trial.settings,
      epochs: trial.epochs.length,
      validationScore: trial.validationScore,
      chosen: isDeepStrictEqual(trial.settings, reported[0]!.history!.settings),
    })),
    runs: runs.map((run) => ({
      seed: isDeterministic(system) || system.oneRun ? null : (run.history?.seed ?? null),
      reported: reported.includes(run),
      score: run.scores.score,
      allItemsScore: run.allItemsScore ?? null,
      validationScore: run.history?.validationScore ?? null,
      bestEpoch: run.history?.bestEpoch ?? null,
      epochs: run.history?.epochs ?? [],
    })),
    truncation: model === 'encoder' && statistics ? truncation(system.truncation ?? statistics) : null,
  };
}

function truncation({ splits }: InputStatistics): SystemResult['truncation'] {
  return bySplit((split) => {
    const {
      items,
      truncated,
      claimsDropped,
      claimsBefore,
      shortened,
      context,
      contextKept = 0,
    } = splits[split];
    return {
      items,
      truncated,
      percent: percent(truncated, items),
      meanClaimsDropped: truncated > 0 ? claimsDropped / truncated : null,
      meanClaimsBefore: truncated > 0 ? claimsBefore / truncated : null,
      shortened,
      contextKept: context ? percent(contextKept, context) : null,
    };
  });
}
