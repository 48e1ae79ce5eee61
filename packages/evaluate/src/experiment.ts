import { isDeepStrictEqual } from 'node:util';
import {
  type DataSummary,
  type Ensemble,
  type History,
  type InputStatistics,
  type Message,
  MODEL_NAMES,
  MODELS,
  type Results,
  type StructureEffects,
  type SystemResult,
} from '@threadwise/contracts';
import { type LabelIndex, type Scores, scoresOf, tallyOf } from '@threadwise/labels';
import { mean } from '@threadwise/lists';
import type { SystemSettings } from './task-types.ts';

/** One data set, with every system scored on it. The dummies come first. */
export interface Experiment {
  summary: DataSummary;
  test: TestSet;
  seen: Results['data']['seen'];
  bestConstantScore: number | null;
  systems: System[];
}

/** The test items that are scored, sorted by id. Every array of items, predictions included, is in this order. */
export interface TestSet {
  /** It numbers the labels in `truth` and in predictions. */
  index: LabelIndex;
  ids: string[];
  truth: Int32Array;
  /** The last message of each item's chain. */
  targets: Message[];
  /** Of each item. The bootstrap draws these whole. */
  conversations: number[];
  messages: Map<string, Message>;
  /** The ids of the other test items, which training has seen. */
  setAside: ReadonlySet<string>;
}

export interface RunRecord {
  predicted: Int32Array;
  /** Null for dummies and predictions made elsewhere. */
  history: History | null;
  /** With the items that were set aside, if any were. */
  allItemsScore?: number;
}

export interface Run extends RunRecord {
  scores: Scores;
}

/** A fit on a fresh draw from the training and validation items, scored on test. */
export interface Draw {
  trainShare: number;
  trainItems: number;
  score: number;
}

export interface SystemRecord extends Omit<SystemSettings, 'model'> {
  model: SystemResult['model'];
  statistics: InputStatistics | null;
  truncation?: InputStatistics;
  effects?: StructureEffects;
  trials: History[];
  runs: RunRecord[];
  /** Its score in each round of resampling, in order. */
  resamples: number[];
  /** From the smallest share up. */
  draws: Draw[];
}

export interface System extends SystemRecord {
  runs: Run[];
  /** The runs that its scores are taken over, the best on validation first. */
  reported: Run[];
  ensemble?: Ensemble | null;
  /** Of a mean over subsets, which has no predictions of its own: the system on each. */
  versions?: readonly System[];
}

/**
 * Scores every run on test, and picks the `bestOf` to report by validation alone. Ties go to the earlier run. The
 * refits of a cross-validated system share one validation score, so all are reported.
 */
export function scoreSystem(system: SystemRecord, { index, truth }: TestSet, bestOf: number | null): System {
  const runs = system.runs.map((run) => ({
    ...run,
    scores: scoresOf(index, tallyOf(index, truth, run.predicted)),
  }));
  if (system.folds || !runs.every((run) => run.history)) return { ...system, runs, reported: runs };
  const ranked = runs.toSorted((a, b) => b.history!.validationScore - a.history!.validationScore);
  return { ...system, runs, reported: ranked.slice(0, bestOf ?? runs.length) };
}

export function roleOf({ model, control }: System): SystemResult['role'] {
  if (model === 'majority' || model === 'random') return 'dummy';
  if (model === 'external') return 'external';
  return control === null ? 'candidate' : 'control';
}

/** One file of predictions made elsewhere is not: another run of that tool might differ. */
export function isDeterministic({ model, oneRun }: System): boolean {
  return (
    oneRun === 'deterministic' ||
    model === 'majority' ||
    MODEL_NAMES.some((name) => name === model && MODELS[name].deterministic)
  );
}

export function testScores(system: System): number[] {
  return system.reported.map((run) => run.scores.score);
}

/** Run for run, or with unequal numbers of runs, in all of them. */
export function predictAlike(a: System, b: System): boolean {
  if (a.versions) return a.versions.every((version, i) => predictAlike(version, b.versions![i]!));
  const same = (one: Run, other: Run) => isDeepStrictEqual(one.predicted, other.predicted);
  return a.reported.length === b.reported.length
    ? a.reported.every((run, i) => same(run, b.reported[i]!))
    : [...a.reported, ...b.reported].every((run) => same(run, a.reported[0]!));
}

/** Empty for a system that was not trained here. Cross-validation is done once, whatever the seeds refitted. */
export function validationScores(system: System): number[] {
  const scores = system.reported.flatMap((run) => run.history?.validationScore ?? []);
  return system.folds ? scores.slice(0, 1) : scores;
}

export function trainingSettings({ reported, maxTokens }: System): History['settings'] {
  return { ...reported[0]!.history?.settings, ...(maxTokens !== null && { maxTokens }) };
}

/** The candidates, the best on validation first. Ties go to the earlier system. */
export function rankCandidates(systems: readonly System[]): System[] {
  return systems
    .filter((system) => roleOf(system) === 'candidate')
    .sort((a, b) => mean(validationScores(b)) - mean(validationScores(a)));
}
