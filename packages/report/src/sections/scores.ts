import type { Control, Input, ReportSettings, Results, SystemResult } from '@threadwise/contracts';
import { ACCENT, type Chart, HALF, INK, labelledAxis, labelledLegend, MUTED } from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { type Column, defineTable, settingColumn, spreadColumn, type Table, textColumn } from '../table.ts';
import { BLANK, fixed, listed } from '../wording.ts';

type Published = NonNullable<ReportSettings['published']>;

/** With more classes, their scores get a table of their own. */
const CLASS_COLUMNS = 4;

const MARKS = [
  { test: 'aso', mark: '*', name: 'ASO' },
  { test: 'tTest', mark: '◊', name: 'the t-test' },
  { test: 'bootstrap', mark: '†', name: 'the thread bootstrap' },
] as const;

const READS: Record<Input, string> = {
  single: 'the message alone',
  pair: 'the message and its parent',
  tc: 'the whole chain',
  'tc+t': 'the chain with times',
  'tc+u': 'the chain with local ids',
  'tc+u+t': 'the chain with local ids and times',
};

const SPOILT: Record<Control, string> = {
  'shuffled-authors': 'authors shuffled',
  'shuffled-times': 'times shuffled',
  'no-text': 'no text',
};

export function scoresSection(results: Results, published: Published | undefined): Section {
  return {
    id: 'results',
    title: 'Results',
    blocks: [
      { table: resultsTable(results, { published, withSettings: true }) },
      results.classes.length > CLASS_COLUMNS && { table: classTable(results) },
      { row: [{ charts: [runsChart(results)] }, { table: systemsTable(results) }] },
    ],
  };
}

export function resultsTable(
  results: Results,
  { published, withSettings }: { published?: Published; withSettings: boolean },
): Table {
  const { systems, classes, significance, verdict } = results;
  const someLeftOut = systems.some(({ macroF1, allRunsMacroF1 }) => macroF1.n < allRunsMacroF1.n);
  const marks = MARKS.filter(({ test }) =>
    significance.againstBaseline.some((comparison) => comparison[test]),
  );
  const unmatched = (published?.scores ?? []).filter(
    ({ system }) => !systems.some(({ name }) => name === system),
  );
  return defineTable(systems, {
    name: 'results',
    caption: 'F1 on the test split',
    columns: [
      textColumn('System', ({ name }) => name),
      macroF1Column(results),
      published !== undefined && publishedColumn(published),
      spreadColumn('Weighted F1', ({ weightedF1 }) => weightedF1),
      ...(classes.length > CLASS_COLUMNS ? [] : classes).map((label, i) =>
        spreadColumn(`F1 ${label}`, ({ classF1 }: SystemResult) => classF1[i]),
      ),
      someLeftOut && spreadColumn('All runs', ({ allRunsMacroF1 }) => allRunsMacroF1),
      spreadColumn('Validation', ({ validationScore }) => validationScore),
      withSettings && settingColumn('Learning rate', 'learningRate'),
      withSettings && settingColumn('Dropout', 'dropout'),
    ],
    notes: [
      someLeftOut
        ? 'Mean ± standard deviation of the runs that were best on validation. The columns for all runs and validation give macro-F1.'
        : 'Mean ± standard deviation over runs. The validation column gives macro-F1.',
      verdict.headline !== null && `${verdict.headline} is the best on validation.`,
      marks.length > 0 &&
        `A mark means better than ${significance.baseline!} by ${listed(
          marks.map(({ mark, name }) => `${name} (${mark})`),
          'or',
        )}.`,
      published !== undefined && `Published: macro-F1 from ${published.source}.`,
      published?.note ?? false,
      unmatched.length > 0 &&
        `Published but not run here: ${listed(unmatched.map((score) => `${score.system} ${publishedScore(score)}`))}.`,
    ],
  });
}

function macroF1Column({ significance, verdict }: Results): Column<SystemResult> {
  const column = spreadColumn('Macro-F1', ({ macroF1 }: SystemResult) => macroF1);
  const passed = ({ name }: SystemResult) => {
    const comparison = significance.againstBaseline.find(({ system }) => system === name);
    return MARKS.filter(({ test }) => comparison?.[test]?.result === 'better');
  };
  return {
    ...column,
    cell: (row) => ({
      ...column.cell(row),
      marks: passed(row)
        .map(({ mark }) => mark)
        .join(''),
      strong: row.name === verdict.headline,
    }),
    fields: [
      ...column.fields,
      { heading: 'Better than the baseline by', value: (row) => listed(passed(row).map(({ name }) => name)) },
    ],
  };
}

function publishedScore({ macroF1, sd }: Published['scores'][number]): string {
  return sd === undefined ? fixed(macroF1) : `${fixed(macroF1)} ± ${fixed(sd)}`;
}

function publishedColumn({ scores }: Published): Column<SystemResult> {
  const find = ({ name }: SystemResult) => scores.find(({ system }) => system === name);
  return {
    heading: 'Published',
    align: 'right',
    cell: (row) => {
      const score = find(row);
      return { text: score ? publishedScore(score) : BLANK };
    },
    fields: [
      { heading: 'Published', value: (row) => find(row)?.macroF1 ?? null },
      { heading: 'Published sd', value: (row) => find(row)?.sd ?? null },
    ],
  };
}

function classTable({ classes, systems }: Results): Table {
  return defineTable(
    classes.map((_, i) => i),
    {
      name: 'class-f1',
      caption: 'F1 of each class on the test split',
      columns: [
        textColumn('Class', (i) => classes[i]),
        ...systems.map(({ name, classF1 }) => spreadColumn(name, (i: number) => classF1[i])),
      ],
    },
  );
}

function describe({ model, input, control }: SystemResult): string {
  switch (model) {
    case 'majority':
      return 'nothing: the commonest training label';
    case 'random':
      return 'nothing: a random label';
    case 'ngram':
      return "the message's character n-grams";
    case 'external':
      return 'unknown: predictions made elsewhere';
    case 'encoder':
      return READS[input!] + (control ? `; a control, with ${SPOILT[control]}` : '');
  }
}

function systemsTable({ systems }: Results): Table {
  const encoders = [...new Set(systems.map(({ encoder }) => encoder).filter((name) => name !== null))];
  return defineTable(systems, {
    name: 'systems',
    caption: 'What each system reads',
    columns: [
      textColumn('System', ({ name }) => name),
      textColumn('Reads', describe),
      encoders.length > 1 && textColumn('Encoder', ({ encoder }) => encoder),
    ],
    notes: [
      encoders.length === 1 && `The encoder is ${encoders[0]!}.`,
      systems.some(({ input }) => input?.includes('+u')) &&
        'A local id numbers the authors of a chain in the order in which they first write.',
    ],
  });
}

function runsChart({ systems }: Results): Chart {
  const runs = systems.flatMap(({ runs }, system) =>
    runs.map(({ macroF1, reported }) => ({ system, macroF1, kind: reported ? 0 : 1 })),
  );
  const someLeftOut = runs.some(({ kind }) => kind === 1);
  return {
    name: 'runs',
    title: 'Each run, and the reported mean',
    width: HALF,
    labels: {
      system: systems.map(({ name }) => name),
      kind: ['reported', 'not reported'],
    },
    spec: {
      height: 28 * systems.length,
      encoding: {
        y: labelledAxis('system'),
        x: { field: 'macroF1', type: 'quantitative', title: 'Test macro-F1', scale: { zero: false } },
      },
      layer: [
        {
          data: { values: runs },
          mark: { type: 'circle', size: 45, opacity: 0.55, color: ACCENT },
          encoding: someLeftOut ? { color: labelledLegend('kind', [ACCENT, MUTED]) } : {},
        },
        {
          data: { values: systems.map(({ macroF1 }, system) => ({ system, macroF1: macroF1.mean })) },
          mark: { type: 'tick', color: INK, thickness: 2, size: 16, opacity: 1 },
        },
      ],
    },
  };
}
