import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { CONTROLS } from '../inputs.ts';
import { SPLITS } from '../splits.ts';
import { TASK_METRICS } from '../task-metrics.ts';
import { classResultsSchema } from './class-results.ts';
import { agreementSchema } from './data-summary.ts';
import { TASKS } from './labelling.ts';
import { seenCountsSchema } from './seen.ts';
import { classMatrix, count, settings, spread, system } from './system-result.ts';

// results.json is public: keys may be added, but none is removed or changes its meaning. It holds no message
// text. Scores, and whatever is called a percent, run from 0 to 100. zod refuses NaN and Infinity.

/** Fewer test threads than this say too little about how threads vary, and give no verdict. */
export const MINIMUM_THREADS = 5;

/** What one test says of `system` beside `against`. */
const result = z.enum(['better', 'worse', 'unclear']);

const comparison = z.object({
  system: z.string(),
  against: z.string(),
  /** Of the mean test score: system - against. */
  difference: z.number(),
  /** Whether their reported runs give every test item the same label. */
  samePredictions: z.boolean(),
  /**
   * In `significance`, "better" or "worse" only when all three tests say so; of two deterministic systems, when the
   * bootstrap does. In `verdict`, when `joint` does.
   */
  outcome: z.enum(['better', 'worse', 'unclear', 'too-few-runs', 'too-few-threads', 'too-few-unseen']),
  /** Those of the three tests that find a difference in the direction of `difference`. */
  supportedBy: z.array(z.enum(['aso', 'tTest', 'bootstrap'])),
  /** The K of Bonferroni's correction in `aso` and `tTest`: the comparisons of its table that have them. */
  corrections: count,
  /** The bounds for "system is better" and for the reverse. Null with too few runs, or two deterministic sides. */
  aso: z.object({ epsilonMin: z.number(), reverseEpsilonMin: z.number(), result }).nullable(),
  /** Two-sided; one-sample against a deterministic system. `t` is null when neither side varies. Null as `aso` is. */
  tTest: z
    .object({ t: z.number().nullable(), df: count, p: z.number(), adjustedP: z.number(), result })
    .nullable(),
  /** An interval for `difference` from resampling whole test threads. Null with too few threads. */
  bootstrap: z.object({ low: z.number(), high: z.number(), result }).nullable(),
});

/** One two-sided t-test of `difference`, over seeds and test threads together, uncorrected. */
const jointTest = z.object({
  /** The interval for `difference`. `result` says whether it leaves out 0, as it does when `p` is under alpha. */
  low: z.number(),
  high: z.number(),
  standardError: z.number(),
  df: z.number(),
  p: z.number(),
  result,
  /** The parts of `standardError`², by what would shrink them: more test threads, more seeds, or more of either. */
  variance: z.object({ threads: z.number(), seeds: z.number(), both: z.number() }),
  /** The true difference that the test would find four times in five: as things are, and with twice as many of each. */
  detectable: z.object({ now: z.number(), twiceTheSeeds: z.number(), twiceTheThreads: z.number() }),
  /** Which of those two doublings would help more. */
  needs: z.enum(['seeds', 'threads']),
});

/** A comparison of the verdict. Its sides were chosen on validation, so it is tested once. */
const contrast = comparison.extend({
  /** Null with too few runs, threads or unseen items. */
  joint: jointTest.nullable(),
});

/** A comparison of two inputs to one encoder. */
const finding = contrast.extend({
  /** The names of the settings that differ too. */
  differingSettings: z.array(z.string()),
  /** Those of them that were set apart, and not tuned by the same search. Any of these may be the cause. */
  confounds: z.array(z.string()),
});

const verdict = z.object({
  /** The candidate with the best validation score; null when there is no candidate. */
  headline: z.string().nullable(),
  /** The headline against the candidate that is second on validation, if there is one. */
  lead: contrast.nullable(),
  /**
   * Did context help? The input that is best on validation among those that read more than the baseline, against
   * PAIR or SINGLE with the same encoder, and without confounds if possible. Null when no two systems can be so compared.
   */
  context: finding.nullable(),
  /** When `context` is measured against PAIR, or `parentOnly`: did the parent help? PAIR against SINGLE, if there is one. */
  parent: finding.nullable(),
  /** When that SINGLE ranks above that PAIR on validation: the system of `context` against it, which it must beat too. */
  contextAgainstSingle: finding.nullable(),
  /** No test chain is longer than two, and `context` is PAIR against SINGLE. */
  parentOnly: z.boolean(),
  /** Then: the best input that adds authors or times to the parent, against PAIR. */
  authorsAndTimes: finding.nullable(),
  controls: z.array(
    z.object({
      system: z.string(),
      control: z.enum(CONTROLS),
      /** The control against the intact input: "worse" means that what was ablated mattered. */
      againstIntact: finding.nullable(),
      /** The control against PAIR or SINGLE: "better" means that a gain survives the ablation. */
      againstBaseline: finding.nullable(),
    }),
  ),
});

const data = z.object({
  layout: z.string(),
  /** Whatever shows numbers from synthetic data says so. */
  synthetic: z.boolean(),
  messages: count,
  threads: count,
  /** Without replies, each thread is one text. */
  hasReplies: z.boolean(),
  splitMethod: z.string(),
  splits: z.record(
    z.enum(SPLITS),
    z.object({
      threads: count,
      items: count,
      /** One for each of `classes`, in their order. */
      labels: z.array(z.object({ label: z.string(), items: count, percent: z.number() })),
      chainLengths: z.array(z.object({ claims: count, items: count, percent: z.number() })),
    }),
  ),
  /**
   * What training has seen of the held-out items; null where all are scored. Test scores rest on the unseen items, or
   * on all if there is none. `validation` and `folds` are null where no system is chosen on them.
   */
  seen: z
    .object({
      test: seenCountsSchema.extend({ scoredThreads: count }),
      validation: seenCountsSchema.nullable(),
      folds: seenCountsSchema.nullable(),
    })
    .nullable(),
  /** Classes of test items that no training item has. No trained system can predict them. */
  unseenClasses: z.array(z.string()),
  /** Test items whose combination of classes no training item has. Null for a single-label task. */
  unseenCombinationItems: count.nullable(),
  /** Test items that truly have both classes. Null for a single-label task. */
  cooccurrence: classMatrix.nullable(),
  /** Null unless messages have several votes. */
  agreement: agreementSchema.nullable().default(null),
  repairs: z.array(z.object({ kind: z.string(), count, rule: z.string() })),
});

/** A panel of Figure 5 of Penzo et al. "turns" and "users" divide the complex chains. */
const slice = z.object({
  by: z.enum(['complexity', 'turns', 'users']),
  bins: z.array(
    z.object({
      name: z.string(),
      items: count,
      /** Every system but the dummies; empty when the bin has no items. */
      scores: z.array(z.object({ system: z.string(), score: spread })),
    }),
  ),
});

const learningCurve = z.object({
  name: z.string(),
  /** Runs on nested samples of whole threads, or a fit on each of several fresh draws. */
  sampling: z.enum(['nested', 'drawn']),
  /** From the smallest sample up. */
  points: z.array(
    z.object({
      /** Of the training split; 1 is all of it. */
      trainShare: z.number(),
      trainItems: count,
      score: spread,
      validationScore: spread.nullable(),
      settings,
    }),
  ),
});

/** Scores on fresh splits of all the labelled items. */
const resamples = z.object({
  /** Those that were resampled. `scores` has one for each round. */
  systems: z.array(z.object({ name: z.string(), score: spread, scores: z.array(z.number()) })),
  /** Each pair of them once, by Welch's two-sided test, uncorrected. `t` and `df` are null when neither side varies. */
  pairs: z.array(
    z.object({
      system: z.string(),
      against: z.string(),
      difference: z.number(),
      t: z.number().nullable(),
      df: z.number().nullable(),
      p: z.number(),
    }),
  ),
});

/** All that was found on one data set, or on the mean of several, which has no classes. */
const experiment = z.object({
  /** Every class of the data, or member of a label set, sorted. Those of a target are named "target: class". */
  classes: z.array(z.string()),
  /** The places in `classes` of each target's own. Empty unless the task is multi-target. */
  targets: z.array(z.object({ name: z.string(), classes: z.array(count) })),
  /** The dummies, then the pipeline's systems in order. Points below the whole training split are in `learningCurves`. */
  systems: z.array(system),
  /** The best test score that one answer for all items can get. Null with too few unseen items to tell. */
  bestConstantScore: z.number().nullable(),
  verdict,
  significance: z.object({
    baseline: z.string().nullable(),
    alpha: z.number(),
    tau: z.number(),
    /** What the intervals cover: 100 (1 - alpha). */
    intervalPercent: z.number(),
    bootstrapRounds: count,
    /** Reported runs a side that the tests over seeds need, and test threads that those over threads need. */
    minimumRuns: count,
    minimumThreads: count,
    /** Every system but the dummies against the baseline. */
    againstBaseline: z.array(comparison),
    /** Each pair of them once, the later system against the earlier. */
    allPairs: z.array(comparison),
  }),
  /** Empty for data without authors. */
  slices: z.array(slice),
  learningCurves: z.array(learningCurve),
  /** Null without a trained system, and for a mean over subsets. */
  byClass: classResultsSchema.nullable().default(null),
  resamples,
  data,
});

const schema = z.object({
  task: z.enum(TASKS),
  /** What every `score` and `validationScore` measures. */
  metric: z.enum(Object.values(TASK_METRICS)),
  ...experiment.shape,
  /** When there are any, the keys above hold the unweighted mean of those that are `inMean`. */
  subsets: z.array(z.object({ name: z.string(), inMean: z.boolean(), ...experiment.shape })),
});

export type Comparison = z.infer<typeof comparison>;
export type JointTest = z.infer<typeof jointTest>;
export type Contrast = z.infer<typeof contrast>;
export type Finding = z.infer<typeof finding>;
export type Verdict = z.infer<typeof verdict>;
export type Slice = z.infer<typeof slice>;
export type LearningCurve = z.infer<typeof learningCurve>;
export type ExperimentResults = z.infer<typeof experiment>;
export type Results = z.infer<typeof schema>;
export const RESULTS: JsonArtifact<Results> = { kind: 'results', version: 1, schema };
