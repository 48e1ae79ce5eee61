import * as z from 'zod';
import { CONTROLS, INPUTS } from './inputs.ts';
import type { JsonArtifact } from './json-artifact.ts';
import { SPLITS } from './splits.ts';

// results.json is public: keys may be added, but none is removed or changes its meaning. It holds no message
// text. Scores, and whatever is called a percent, run from 0 to 100. zod refuses NaN and Infinity.

/** Fewer test threads than this say too little about how threads vary, and give no verdict. */
export const MINIMUM_THREADS = 5;

const count = z.int().nonnegative();
const settings = z.record(z.string(), z.union([z.string(), z.number(), z.null()]));

/** The mean and sample standard deviation of `n` runs. With one run `sd` is 0, and means nothing. */
const spread = z.object({ mean: z.number(), sd: z.number(), n: z.int().positive() });

const run = z.object({
  /** Null for a system without one. */
  seed: z.int().nullable(),
  /** Whether it is among the best on validation, over which the system's scores are taken. */
  reported: z.boolean(),
  macroF1: z.number(),
  validationScore: z.number().nullable(),
  /** The epoch whose weights were kept, counted from 1. */
  bestEpoch: z.int().nullable(),
  epochs: z.array(
    z.object({
      steps: count,
      trainLoss: z.number(),
      validationLoss: z.number(),
      validationScore: z.number(),
    }),
  ),
});

/** The paper's Table 4 for one split. The means are over the truncated items; null when there are none. */
const truncation = z.object({
  items: count,
  truncated: count,
  percent: z.number(),
  meanClaimsDropped: z.number().nullable(),
  meanClaimsBefore: z.number().nullable(),
  /** Items in which a text was cut short. */
  shortened: count,
});

const system = z.object({
  name: z.string(),
  /** Only a candidate can be the headline. */
  role: z.enum(['dummy', 'candidate', 'control', 'external']),
  model: z.enum(['majority', 'random', 'encoder', 'ngram', 'logistic', 'fasttext', 'mtl', 'external']),
  input: z.enum(INPUTS).nullable(),
  control: z.enum(CONTROLS).nullable(),
  /** A hub name, or a folder's base name. Two systems have the same one exactly when the files are the same. */
  encoder: z.string().nullable(),
  /** Whether every run would give the same predictions, so that its one score is a constant to the tests. */
  deterministic: z.boolean(),
  /** On test, over the reported runs. */
  macroF1: spread,
  weightedF1: spread,
  /** In the order of `classes`. */
  classF1: z.array(spread),
  allRunsMacroF1: spread,
  /** Over the reported runs; null for dummies and predictions made elsewhere. */
  validationScore: spread.nullable(),
  /** [true class][predicted class]: items, as a mean over the reported runs, and as a percent of the row. */
  confusion: z.object({ items: z.array(z.array(z.number())), percent: z.array(z.array(z.number())) }),
  /** The settings that its runs were trained with, maxTokens included; empty for dummies and predictions made elsewhere. */
  settings,
  /** The search behind them, in the order run. Successive halving lists a grid point once a round. */
  trials: z.array(z.object({ settings, epochs: count, validationScore: z.number(), chosen: z.boolean() })),
  runs: z.array(run),
  /** Null for a system that is not an encoder. */
  truncation: z.record(z.enum(SPLITS), truncation).nullable(),
});

/** What one test says of `system` beside `against`. */
const result = z.enum(['better', 'worse', 'unclear']);

const comparison = z.object({
  system: z.string(),
  against: z.string(),
  /** Of mean test macro-F1: system - against. */
  difference: z.number(),
  /** "better" or "worse" only when all three tests say so; of two deterministic systems, when the bootstrap does. */
  outcome: z.enum(['better', 'worse', 'unclear', 'too-few-runs', 'too-few-threads']),
  /** The tests that find a difference in the direction of `difference`. */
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

/** A comparison of two inputs to one encoder. */
const finding = comparison.extend({
  /** The names of the settings that differ too. */
  differingSettings: z.array(z.string()),
  /** Those of them that were set apart, and not tuned by the same search. Any of these may be the cause. */
  confounds: z.array(z.string()),
});

const verdict = z.object({
  /** The candidate with the best validation score; null when there is no candidate. */
  headline: z.string().nullable(),
  /**
   * Did context help? The input that is best on validation among those that read more than the baseline, against
   * PAIR or SINGLE with the same encoder, and without confounds if possible. Null when no two systems can be so compared.
   */
  context: finding.nullable(),
  /** When `context` is measured against PAIR: did the parent help? PAIR against SINGLE, if there is one. */
  parent: finding.nullable(),
  /** When that SINGLE ranks above that PAIR on validation: the system of `context` against it, which it must beat too. */
  contextAgainstSingle: finding.nullable(),
  controls: z.array(
    z.object({
      system: z.string(),
      control: z.enum(CONTROLS),
      /** The control against the same input unspoilt: "worse" means that what was spoilt mattered. */
      againstIntact: finding.nullable(),
      /** The control against PAIR or SINGLE: "better" means that a gain survives the spoiling. */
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
  /** Classes of test items that no training item has. No trained system can predict them. */
  unseenClasses: z.array(z.string()),
  repairs: z.array(z.object({ kind: z.string(), count, rule: z.string() })),
});

/** A panel of the paper's Figure 5. "turns" and "users" divide the complex chains. */
const slice = z.object({
  by: z.enum(['complexity', 'turns', 'users']),
  bins: z.array(
    z.object({
      name: z.string(),
      items: count,
      /** Every system but the dummies; empty when the bin has no items. */
      scores: z.array(z.object({ system: z.string(), macroF1: spread })),
    }),
  ),
});

const learningCurve = z.object({
  name: z.string(),
  /** From the smallest sample up. */
  points: z.array(
    z.object({
      /** Of the training split; 1 is all of it. */
      trainShare: z.number(),
      trainItems: count,
      macroF1: spread,
      validationScore: spread.nullable(),
      settings,
    }),
  ),
});

const schema = z.object({
  task: z.literal('single-label'),
  /** Every label of the data, sorted. */
  classes: z.array(z.string()),
  /** The dummies, then the pipeline's systems in order. Points below the whole training split are in `learningCurves`. */
  systems: z.array(system),
  verdict,
  significance: z.object({
    baseline: z.string().nullable(),
    alpha: z.number(),
    tau: z.number(),
    /** What the intervals cover: 100 (1 - alpha). */
    intervalPercent: z.number(),
    bootstrapRounds: count,
    /** Reported runs a side that ASO and the t-test need, and test threads that the bootstrap needs. */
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
  data,
});

export type Spread = z.infer<typeof spread>;
export type SystemResult = z.infer<typeof system>;
export type Comparison = z.infer<typeof comparison>;
export type Finding = z.infer<typeof finding>;
export type Verdict = z.infer<typeof verdict>;
export type Slice = z.infer<typeof slice>;
export type LearningCurve = z.infer<typeof learningCurve>;
export type Results = z.infer<typeof schema>;
export const RESULTS: JsonArtifact<Results> = { kind: 'results', version: 1, schema };
