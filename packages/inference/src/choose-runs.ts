import { UserError } from '@threadwise/contracts';
import { mean } from '@threadwise/lists';
import { suggest } from '@threadwise/texts';
import type { ScoredRuns } from './scored-runs.ts';

/** Which of a pipeline's models is meant. Whatever is left out is chosen on validation. */
export interface RunChoice {
  /** A row of the results. */
  system?: string;
  seed?: number;
  /** The mean of the system's reported runs, in place of one. */
  ensemble?: boolean;
  /** One of the pipeline's `subsets`. Needed unless only one counts towards the mean. */
  subset?: string;
}

/** A member `of` a combined system has the runs that the combined ones are made of. */
export function chooseRuns(pipeline: string, all: ScoredRuns, choice: RunChoice, of?: { seeds: number[] }) {
  const results = chooseSubset(pipeline, all, choice.subset);
  const candidates = results.systems.filter(({ role }) => role === 'candidate');
  const names = candidates.map(({ name }) => name);
  const wanted = choice.system ?? results.verdict.headline;
  const system = candidates.find(({ name }) => name === wanted);
  if (!system) {
    if (wanted === null) throw new UserError(`${pipeline} trains no model that can label new messages.`);
    throw new UserError(
      results.systems.some(({ name }) => name === wanted)
        ? `${wanted} is only there to be compared with, and cannot label new messages. Use one of: ${names.join(', ')}.`
        : `The last run of ${pipeline} had no system "${wanted}". ${suggest(wanted, names)}`,
    );
  }
  const runs = of
    ? system.runs.filter(({ seed }) => seed === null || of.seeds.length === 0 || of.seeds.includes(seed))
    : chooseSeeds(system, choice);
  const together =
    runs.length > 1 && system.runs.every((run) => run.reported === runs.includes(run))
      ? system.ensemble
      : null;
  const scores = {
    metric: all.metric,
    validation: together?.validationScore ?? mean(runs.map((run) => run.validationScore!)),
    test: together?.score ?? mean(runs.map((run) => run.score)),
    allItemsTest: runs.length > 1 ? null : runs[0]!.allItemsScore,
    testItems: results.data.seen && results.data.seen.test,
    bestConstant: results.bestConstantScore,
  };
  return { system, subset: results.name, runs, scores };
}

function chooseSubset(pipeline: string, results: ScoredRuns, name: string | undefined) {
  const names = results.subsets.map((subset) => subset.name);
  if (name === undefined) {
    if (names.length === 0) return { ...results, name: null };
    const [counted, ...others] = results.subsets.filter(({ inMean }) => inMean);
    if (others.length === 0) return counted!;
    throw new UserError(
      `${pipeline} has models for each subset. Choose one with --subset: ${names.join(', ')}.`,
    );
  }
  const subset = results.subsets.find((other) => other.name === name);
  if (subset) return subset;
  throw new UserError(`${pipeline} has no subset "${name}". ${suggest(name, names)}`.trim());
}

function chooseSeeds({ name, runs }: ScoredRuns['systems'][number], { seed, ensemble }: RunChoice) {
  if (seed === undefined) {
    if (ensemble) return runs.filter(({ reported }) => reported);
    return [runs.reduce((best, run) => (run.validationScore! > best.validationScore! ? run : best))];
  }
  if (ensemble)
    throw new UserError('A seed names one run, and an ensemble takes several. Give one of the two.');
  const run = runs.find((other) => other.seed === seed);
  if (run) return [run];
  const seeds = runs.flatMap((other) => other.seed ?? []);
  throw new UserError(
    seeds.length > 0
      ? `${name} has no run with the seed ${seed}. Use one of: ${seeds.join(', ')}.`
      : `${name} has one run, and no seed. Leave the seed out.`,
  );
}
