import { type Results, SCORE_NAMES, type SystemResult } from '@threadwise/contracts';
import { dotChart } from '../charts/dots.ts';
import type { Section } from '../section.ts';
import { isSetAside, scoredItemsNote } from '../set-aside.ts';
import { type Column, defineTable, settingColumn, spreadColumn, type Table, textColumn } from '../table.ts';
import { capitalised, listed, setting, testUnit } from '../wording.ts';
import { ensemblesTable } from './ensembles-table.ts';
import { type Metric, type Published, publishedColumn, publishedNotes } from './published.ts';
import { systemsTable } from './systems-table.ts';
import { searchedKeys } from './training.ts';

/** With more classes, their scores get a table of their own. */
const CLASS_COLUMNS = 4;

const METRIC_NAMES: Record<Metric, string> = {
  jss: SCORE_NAMES.multilabel,
  targetF1: SCORE_NAMES['multi-target'],
  exactMatch: 'exact match',
  macroF1: SCORE_NAMES['single-label'],
};

const DEFINITIONS: Record<Results['task'], string | false> = {
  'single-label': false,
  multilabel:
    'JSS, the Jaccard similarity score, is the labels both true and predicted as a share of those that are either, averaged over items.',
  'multi-target': 'Target F1 is the mean, over the targets, of the macro-F1 of every class but "none".',
};

function marksOf(results: Results) {
  return [
    { test: 'aso', mark: '*', name: 'ASO' },
    { test: 'tTest', mark: '◊', name: 'the t-test' },
    { test: 'bootstrap', mark: '†', name: `the ${testUnit(results)} bootstrap` },
  ] as const;
}

function hasClassColumns({ task, classes }: Results): boolean {
  return task === 'single-label' && classes.length <= CLASS_COLUMNS;
}

export function scoresSection(results: Results, published: Published | undefined): Section {
  const runs = dotChart({
    name: 'runs',
    title: 'Each run, and the reported mean',
    axis: `Test ${SCORE_NAMES[results.task]}`,
    systems: results.systems.map(({ name, score, runs }) => ({ name, mean: score.mean, dots: runs })),
  });
  return {
    id: 'results',
    title: 'Results',
    blocks: [
      { table: resultsTable(results, { published, inReport: true }) },
      !hasClassColumns(results) && results.classes.length > 0 && { table: classTable(results) },
      { row: [{ charts: [runs] }, { table: systemsTable(results) }] },
      results.systems.some(({ ensemble }) => ensemble) && { table: ensemblesTable(results) },
    ],
  };
}

export function resultsTable(
  results: Results,
  { published, inReport }: { published?: Published; inReport: boolean },
): Table {
  const { task, systems, classes, significance, verdict, subsets } = results;
  const someLeftOut = systems.some(({ score, allRunsScore }) => score.n < allRunsScore.n);
  const crossValidated = systems.some(({ folds }) => folds !== null);
  const marks = marksOf(results).filter(({ test }) =>
    significance.againstBaseline.some((comparison) => comparison[test]),
  );
  const otherMetrics = (Object.keys(METRIC_NAMES) as Metric[]).filter((metric) => metric !== results.metric);
  return defineTable(systems, {
    name: 'results',
    caption: `${task === 'single-label' ? 'F1' : 'Scores'} on the test split${subsets.length > 0 ? ', as a mean over subsets' : ''}`,
    columns: [
      textColumn('System', ({ name }) => name),
      scoreColumn(results),
      systems.some(({ allItemsScore }) => allItemsScore) &&
        spreadColumn('All items', ({ allItemsScore }) => allItemsScore),
      published !== undefined && publishedColumn('Published', results.metric, published, results),
      ...otherMetrics.flatMap((metric) => [
        task !== 'single-label' &&
          spreadColumn(capitalised(METRIC_NAMES[metric]), (row: SystemResult) => row[metric]),
        published !== undefined &&
          publishedColumn(`Published ${METRIC_NAMES[metric]}`, metric, published, results),
      ]),
      task === 'single-label' && spreadColumn('Weighted F1', ({ weightedF1 }) => weightedF1),
      ...(hasClassColumns(results) ? classes : []).map((label, i) =>
        spreadColumn(`F1 ${label}`, ({ classF1 }: SystemResult) =>
          isSetAside(results, i) ? null : classF1[i],
        ),
      ),
      someLeftOut && spreadColumn('All runs', ({ allRunsScore }) => allRunsScore),
      validationColumn(results),
      inReport && crossValidated && textColumn('Chosen', chosenSettings),
      inReport && !crossValidated && settingColumn('Learning rate', 'learningRate'),
      inReport && !crossValidated && settingColumn('Dropout', 'dropout'),
    ],
    notes: [
      DEFINITIONS[task],
      scoredItemsNote(results),
      `${runsNote(results, someLeftOut)} The ${someLeftOut ? 'columns for all runs and validation give' : 'validation column gives'} ${SCORE_NAMES[task]}.`,
      crossValidated && foldsNote(results),
      // In the terminal, the answer says so just below.
      inReport &&
        verdict.headline !== null &&
        `Bold marks the best validation score, by which ${verdict.headline} was chosen.`,
      marks.length > 0 &&
        `A mark shows that one test favours the system over ${significance.baseline!}: ${listed(
          marks.map(({ mark, name }) => `${name} (${mark})`),
          'or',
        )}. A mark is not a verdict, which comes from one test over seeds and ${testUnit(results)}s together.`,
      ...(published ? publishedNotes(published, results) : []),
    ],
  });
}

function runsNote({ systems }: Results, someLeftOut: boolean): string {
  if (systems.some(({ role, score }) => role !== 'dummy' && score.n > 1))
    return `Mean ± standard deviation ${someLeftOut ? 'of the runs that were best on validation' : 'over runs'}.`;
  return `Each score is from one run${someLeftOut ? ', the best on validation' : ''}; only random's is a mean of several.`;
}

function chosenSettings(system: SystemResult): string | null {
  const chosen = searchedKeys(system).map((key) => `${key} ${setting(system.settings[key] ?? null)}`);
  return chosen.length > 0 ? chosen.join(', ') : null;
}

function foldsNote({ systems }: Results): string {
  const onSplit = systems.filter(({ folds, validationScore }) => folds === null && validationScore);
  return (
    'It is a mean over the folds of cross-validation' +
    (onSplit.length > 0
      ? `, but for ${listed(onSplit.map(({ name }) => name))} it comes from the validation split.`
      : '.')
  );
}

function scoreColumn(results: Results): Column<SystemResult> {
  const { task, significance } = results;
  const column = spreadColumn(capitalised(SCORE_NAMES[task]), ({ score }: SystemResult) => score);
  const passed = ({ name }: SystemResult) => {
    const comparison = significance.againstBaseline.find(({ system }) => system === name);
    return marksOf(results).filter(({ test }) => comparison?.[test]?.result === 'better');
  };
  return {
    ...column,
    cell: (row) => ({
      ...column.cell(row),
      marks: passed(row)
        .map(({ mark }) => mark)
        .join(''),
    }),
    fields: [
      ...column.fields,
      {
        heading: 'Favoured over the baseline by',
        value: (row) => listed(passed(row).map(({ name }) => name)),
      },
    ],
  };
}

/** Readers take bold for the best of its column, so the choice is marked where it was made. */
function validationColumn({ verdict }: Results): Column<SystemResult> {
  const column = spreadColumn('Validation', ({ validationScore }: SystemResult) => validationScore);
  return { ...column, cell: (row) => ({ ...column.cell(row), strong: row.name === verdict.headline }) };
}

function classTable({ task, classes, systems }: Results): Table {
  const noun = task === 'multilabel' ? 'label' : 'class';
  return defineTable([...classes.keys()], {
    name: 'class-f1',
    caption: `F1 of each ${noun} on the test split`,
    columns: [
      textColumn(capitalised(noun), (i) => classes[i]),
      ...systems.map(({ name, classF1 }) => spreadColumn(name, (i: number) => classF1[i])),
    ],
  });
}
