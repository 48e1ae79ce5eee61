import { join } from 'node:path';
import {
  DUMMY_NAMES,
  EXAMPLE_THREADS,
  type ExperimentResults,
  RESULTS,
  type Task,
  TASK_METRICS,
  UserError,
} from '@threadwise/contracts';
import { hasEnoughUnseen } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { writeJson } from '@threadwise/tables';
import { className } from './class-name.ts';
import { classResults } from './class-results.ts';
import { dataFacts } from './data-facts.ts';
import { readDefaultModel } from './default-model.ts';
import { exampleThreads, worstErrors } from './example-threads.ts';
import { type Experiment, roleOf, type System } from './experiment.ts';
import { jointTest } from './joint-test.ts';
import { learningCurves } from './learning-curves.ts';
import { meanOfSubsets } from './mean-of-subsets.ts';
import { readExperiment } from './read-experiment.ts';
import { compareResamples } from './resamples.ts';
import { testSignificance } from './significance.ts';
import { slices } from './slices.ts';
import { systemResult } from './system-result.ts';
import type { EvaluateInputs, EvaluateSettings, SubsetInputs } from './task-types.ts';
import { threadBootstrap } from './thread-bootstrap.ts';
import { chooseBaseline, reachVerdict } from './verdict.ts';

/** Writes results.json and examples.json. It reads what runs predicted and recorded, never weights. */
export const evaluate: Task<EvaluateSettings, EvaluateInputs | SubsetInputs> = async (
  settings,
  inputs,
  out,
) => {
  checkNames(settings);
  const experiments: Experiment[] = [];
  const parts = 'subsets' in inputs ? inputs.subsets : [inputs];
  for (const files of parts) {
    experiments.push(await readExperiment(settings, files));
  }
  const { subsets = [] } = settings;
  const averaged = experiments.filter((_, i) => subsets[i]?.inMean ?? true);
  const whole = subsets.length > 0 ? meanOfSubsets(averaged) : experiments[0]!;
  const results = resultsOf(whole, averaged, settings);
  const ofParts = subsets.length > 0 ? experiments.map((one) => resultsOf(one, [one], settings)) : [results];
  const models = await inTurn([...parts.keys()], (i) =>
    readDefaultModel(experiments[i]!, ofParts[i]!.verdict.headline, settings, parts[i]!),
  );
  const withClasses = (i: number) => ({
    ...ofParts[i]!,
    byClass: models[i] ? classResults(models[i], settings.alpha) : null,
  });

  const { task } = whole.summary.labelling;
  await writeJson(join(out, 'results.json'), RESULTS, {
    task,
    metric: TASK_METRICS[task],
    ...(subsets.length > 0 ? results : withClasses(0)),
    subsets: subsets.map((subset, i) => ({ ...subset, ...withClasses(i) })),
  });

  const named = (name: string) => whole.systems.find((system) => system.name === name)!;
  const context = subsets.length > 0 || !hasEnoughUnseen(whole.seen) ? null : results.verdict.context;
  const pair = context && { withContext: named(context.system), withoutContext: named(context.against) };
  await writeJson(join(out, 'examples.json'), EXAMPLE_THREADS, {
    ...exampleThreads(pair, whole.test, settings.includeText),
    errors: models.flatMap((model, i) =>
      model
        ? worstErrors(model, experiments[i]!.test, settings.includeText).map((error) => ({
            ...error,
            subset: subsets[i]?.name ?? null,
          }))
        : [],
    ),
  });
};

/** `sources` hold its test items: the experiment itself, or the subsets that it is the mean of. */
function resultsOf(
  experiment: Experiment,
  sources: readonly Experiment[],
  settings: EvaluateSettings,
): ExperimentResults {
  const { systems, test } = experiment;
  const isRow = ({ curve, trainShare }: System) => curve === null || trainShare === 1;
  const isTrained = (system: System) => isRow(system) && roleOf(system) !== 'dummy';
  // Tests of the dummies would tell little, and would raise Bonferroni's K for the rest.
  const isTested = (system: System) =>
    isTrained(system) || (isRow(system) && system.name === settings.baseline);
  const [trained, tested] = [systems.filter(isTrained), systems.filter(isTested)];
  const baseline = chooseBaseline(tested, settings.baseline);
  const isUnseen = hasEnoughUnseen(experiment.seen);
  const chainsOfTwo = sources.every(({ test }) => test.targets.every(({ depth }) => depth < 2));
  const interval = threadBootstrap(
    sources.map((source) => ({ ...source, systems: source.systems.filter(isTested) })),
    settings.bootstrapRounds,
    settings.alpha,
  );
  const { significance, compare } = testSignificance(
    tested,
    baseline,
    isUnseen ? interval : null,
    jointTest(sources, settings.alpha),
    settings,
  );
  const { classes, labelling } = test.index;
  return {
    classes: classes.map((one) => className(one, test.index)),
    targets: labelling.targets.map((name, target) => ({
      name,
      classes: [...classes.keys()].filter((c) => classes[c]!.target === target),
    })),
    systems: systems.filter(isRow).map((system) => systemResult(system, test)),
    bestConstantScore: experiment.bestConstantScore,
    verdict: reachVerdict(trained, settings.baseline, compare, chainsOfTwo),
    significance,
    slices: slices(trained, test),
    learningCurves: learningCurves(systems),
    byClass: null,
    resamples: compareResamples(trained),
    data: dataFacts(experiment),
  };
}

/** The results refer to systems by name. */
function checkNames({ systems }: EvaluateSettings): void {
  const taken = new Set<string>(DUMMY_NAMES);
  for (const { name } of systems) {
    if (taken.has(name))
      throw new UserError(`The results already have a row named ${name}. Rename that system.`);
    taken.add(name);
  }
}
