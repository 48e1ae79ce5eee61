import { join } from 'node:path';
import {
  DUMMY_NAMES,
  EXAMPLE_THREADS,
  RESULTS,
  type Task,
  UserError,
  writeJson,
} from '@threadwise/contracts';
import { dataFacts } from './data-facts.ts';
import { dummies } from './dummies.ts';
import { exampleThreads } from './example-threads.ts';
import { scoreSystem, type SystemRecord } from './experiment.ts';
import { learningCurves } from './learning-curves.ts';
import { readExperiment } from './read-experiment.ts';
import { testSignificance } from './significance.ts';
import { slices } from './slices.ts';
import { systemResult } from './system-result.ts';
import type { EvaluateInputs, EvaluateSettings } from './task-types.ts';
import { chooseBaseline, reachVerdict } from './verdict.ts';

/** Writes results.json and examples.json. It reads predictions and histories, never weights. */
export const evaluate: Task<EvaluateSettings, EvaluateInputs> = async (settings, inputs, out) => {
  checkNames(settings);
  const { summary, test, records } = await readExperiment(settings.systems, inputs);
  const score = (record: SystemRecord) => scoreSystem(record, test, settings.bestOf);
  const systems = records.map(score);
  const rows = systems.filter(({ curve, trainShare }) => curve === null || trainShare === 1);
  const dummyRows = dummies(summary, test).map(score);

  // Tests of the dummies would tell little, and would raise Bonferroni's K for the rest.
  const tested = [...dummyRows.filter(({ name }) => name === settings.baseline), ...rows];
  const baseline = chooseBaseline(tested, settings.baseline);
  const { significance, compare } = testSignificance(tested, baseline, test, settings);
  const verdict = reachVerdict(rows, baseline, compare);
  await writeJson(join(out, 'results.json'), RESULTS, {
    task: 'single-label',
    classes: test.classes,
    systems: [...dummyRows, ...rows].map(systemResult),
    verdict,
    significance,
    slices: slices(rows, test),
    learningCurves: learningCurves(systems),
    data: dataFacts(summary, test.classes),
  });

  const named = (name: string) => rows.find((row) => row.name === name)!;
  const { context } = verdict;
  const pair = context && { withContext: named(context.system), withoutContext: named(context.against) };
  await writeJson(
    join(out, 'examples.json'),
    EXAMPLE_THREADS,
    exampleThreads(pair, test, settings.includeText),
  );
};

/** The results refer to systems by name. */
function checkNames({ systems }: EvaluateSettings): void {
  const taken = new Set<string>(DUMMY_NAMES);
  for (const { name } of systems) {
    if (taken.has(name))
      throw new UserError(`The results already have a row named ${name}. Rename that system.`);
    taken.add(name);
  }
}
