import { isDeepStrictEqual } from 'node:util';
import { bySplit, type InputStatistics, type SystemResult } from '@threadwise/contracts';
import {
  isDeterministic,
  roleOf,
  type Run,
  type System,
  testScores,
  trainingSettings,
  validationScores,
} from './experiment.ts';
import { mean, percent, spread } from './spread.ts';

/** A row of the results. */
export function systemResult(system: System): SystemResult {
  const { name, model, input, control, encoder, runs, reported, statistics } = system;
  const validation = validationScores(system);
  return {
    name,
    role: roleOf(system),
    model,
    input,
    control,
    encoder,
    deterministic: isDeterministic(system),
    macroF1: spread(testScores(system)),
    weightedF1: spread(reported.map(({ scores }) => scores.weighted)),
    classF1: reported[0]!.scores.byClass.map((_, c) =>
      spread(reported.map(({ scores }) => scores.byClass[c]!)),
    ),
    allRunsMacroF1: spread(runs.map(({ scores }) => scores.macro)),
    validationScore: validation.length > 0 ? spread(validation) : null,
    confusion: meanConfusion(reported),
    settings: trainingSettings(system),
    trials: system.trials.map((trial) => ({
      settings: trial.settings,
      epochs: trial.epochs.length,
      validationScore: trial.validationScore,
      chosen: isDeepStrictEqual(trial.settings, reported[0]!.history!.settings),
    })),
    runs: runs.map((run) => ({
      seed: model === 'encoder' ? run.history!.seed : null,
      reported: reported.includes(run),
      macroF1: run.scores.macro,
      validationScore: run.history?.validationScore ?? null,
      bestEpoch: run.history?.bestEpoch ?? null,
      epochs: run.history?.epochs ?? [],
    })),
    truncation: model === 'encoder' && statistics ? truncation(statistics) : null,
  };
}

function meanConfusion(runs: readonly Run[]): SystemResult['confusion'] {
  const items = runs[0]!.confusion.map((row, truth) =>
    row.map((_, predicted) => mean(runs.map(({ confusion }) => confusion[truth]![predicted]!))),
  );
  const support = runs[0]!.confusion.map((row) => row.reduce((sum, cell) => sum + cell));
  return { items, percent: items.map((row, truth) => row.map((cell) => percent(cell, support[truth]!))) };
}

function truncation({ splits }: InputStatistics): SystemResult['truncation'] {
  return bySplit((split) => {
    const { items, truncated, claimsDropped, claimsBefore, shortened } = splits[split];
    return {
      items,
      truncated,
      percent: percent(truncated, items),
      meanClaimsDropped: truncated > 0 ? claimsDropped / truncated : null,
      meanClaimsBefore: truncated > 0 ? claimsBefore / truncated : null,
      shortened,
    };
  });
}
