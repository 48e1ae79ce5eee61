import { type Comparison, type Contrast, type Results, SCORE_NAMES } from '@threadwise/contracts';
import { ACCENT, type Chart, HALF, INK, labelledAxis } from '../charts/chart.ts';
import { contrastsOf } from '../contrasts.ts';
import type { Section } from '../section.ts';
import { type Column, defineTable, numberColumn, type Table, textColumn } from '../table.ts';
import { BLANK, counted, fixed, interval, listed, percent, pValue, signed, testUnit } from '../wording.ts';

export function differencesSection(results: Results): Section | null {
  const { task, significance, systems } = results;
  const units = `${testUnit(results)}s`;
  const { baseline, againstBaseline, allPairs, bootstrapRounds } = significance;
  if (againstBaseline.length + allPairs.length === 0) return null;
  const constants = systems
    .filter(({ deterministic, role, name }) => deterministic && (role !== 'dummy' || name === baseline))
    .map(({ name }) => name);
  const pairs = {
    table: comparisonTable('all-pairs', `Test ${SCORE_NAMES[task]}, pair by pair`, allPairs, results),
  };
  const contrasts = contrastsOf(results).filter(({ joint }) => joint);
  return {
    id: 'differences',
    title: 'Differences',
    blocks: [
      contrasts.length > 0 &&
        'The answer rests on comparisons that were chosen on validation. Each is tested once, for whether the ' +
          `difference would hold with other seeds on other ${units}.`,
      contrasts.length > 0 && { table: verdictTable(contrasts, results) },
      "Among all systems, one is called better or worse only when three separate tests agree. Almost Stochastic Order (ASO) and Student's " +
        't-test ask whether a difference would hold with other seeds. The bootstrap asks whether it would hold on ' +
        `other ${units}: it draws ${counted(bootstrapRounds, 'resample')} of whole test ${units}.`,
      constants.length > 0 &&
        `No seed changes the score of ${listed(constants, 'or')}, so ASO and the t-test take it as a constant.` +
          (constants.length > 1 ? ' Between two such systems the bootstrap alone decides.' : ''),
      againstBaseline.length > 0 && {
        row: [
          { charts: [intervalChart(results)] },
          {
            table: comparisonTable(
              'differences',
              `Test ${SCORE_NAMES[task]} against ${baseline!}`,
              againstBaseline,
              results,
            ),
          },
        ],
      },
      allPairs.length > againstBaseline.length &&
        (baseline === null ? pairs : { summary: 'All pairs of systems', folded: [pairs] }),
    ],
  };
}

function verdictTable(rows: Contrast[], results: Results): Table {
  return defineTable(rows, {
    name: 'verdict',
    caption: `The answer's comparisons of test ${SCORE_NAMES[results.task]}`,
    columns: [
      textColumn('System', ({ system }) => system),
      textColumn('Against', ({ against }) => against),
      numberColumn('Difference', ({ difference }) => difference, signed),
      intervalColumn(results.significance.intervalPercent, ({ joint }) => joint),
      numberColumn('p', ({ joint }) => joint?.p, pValue),
      numberColumn('Detectable', ({ joint }) => joint?.detectable.now),
      textColumn('Verdict', ({ outcome }) => outcome),
    ],
    notes: [
      `The interval and p are over seeds and test ${testUnit(results)}s together, and are not corrected.`,
      'A true difference of the detectable size would be found four times in five.',
    ],
  });
}

function comparisonTable(name: string, caption: string, rows: Comparison[], results: Results): Table {
  const { significance } = results;
  const { alpha, tau, intervalPercent, minimumRuns, minimumThreads } = significance;
  const tested = rows.find(({ aso }) => aso);
  return defineTable(rows, {
    name,
    caption,
    columns: [
      textColumn('System', ({ system }) => system),
      rows.some(({ against }) => against !== significance.baseline) &&
        textColumn('Against', ({ against }) => against),
      numberColumn('Difference', ({ difference }) => difference, signed),
      intervalColumn(intervalPercent, ({ bootstrap }) => bootstrap),
      numberColumn(
        'ASO ε',
        ({ aso, difference }) => (difference < 0 ? aso?.reverseEpsilonMin : aso?.epsilonMin),
        (bound) => fixed(bound, 2),
      ),
      numberColumn('t-test p', ({ tTest }) => tTest?.adjustedP, pValue),
      textColumn('All tests', ({ outcome }) =>
        outcome.replace('thread', testUnit(results)).replaceAll('-', ' '),
      ),
    ],
    notes: [
      tested !== undefined &&
        `ε is the bound on the violation ratio for the system with the higher mean, and must be under ${tau}; p must be under ${alpha}. ` +
          `Both are corrected by Bonferroni for ${counted(tested.corrections, 'comparison')}.`,
      rows.some(({ bootstrap }) => bootstrap) &&
        `The interval is over test ${testUnit(results)}s alone. It must exclude zero, and is not corrected.`,
      rows.some(({ outcome }) => outcome === 'too-few-runs') &&
        `ASO and the t-test need ${minimumRuns} reported runs of each system.`,
      rows.some(({ bootstrap, outcome }) => !bootstrap && outcome !== 'too-few-unseen') &&
        `An interval needs ${minimumThreads} test ${testUnit(results)}s.`,
    ],
  });
}

function intervalColumn<Row>(
  intervalPercent: number,
  read: (row: Row) => { low: number; high: number } | null,
): Column<Row> {
  const heading = `${percent(intervalPercent)} interval`;
  return {
    heading,
    align: 'right',
    cell: (row) => {
      const bounds = read(row);
      return { text: bounds ? interval(bounds) : BLANK };
    },
    fields: (['low', 'high'] as const).map((end) => ({
      heading: `${heading} ${end}`,
      value: (row) => read(row)?.[end] ?? null,
    })),
  };
}

function intervalChart(results: Results): Chart {
  const { task, significance } = results;
  const { againstBaseline, baseline, intervalPercent } = significance;
  const values = againstBaseline.map(({ difference, bootstrap }, system) => ({
    system,
    difference,
    low: bootstrap?.low ?? difference,
    high: bootstrap?.high ?? difference,
  }));
  const intervals = againstBaseline.some(({ bootstrap }) => bootstrap);
  const x = {
    type: 'quantitative',
    title: `Points of ${SCORE_NAMES[task]}${intervals ? `, with the ${percent(intervalPercent)} interval over ${testUnit(results)}s` : ''}`,
  } as const;
  const y = labelledAxis('system');
  return {
    name: 'differences',
    title: `Difference from ${baseline!}`,
    width: HALF,
    labels: { system: againstBaseline.map(({ system }) => system) },
    spec: {
      height: 28 * values.length,
      data: { values },
      layer: [
        {
          data: { values: [{ zero: 0 }] },
          mark: { type: 'rule', color: INK },
          encoding: { x: { ...x, field: 'zero' } },
        },
        {
          mark: { type: 'rule', color: ACCENT, strokeWidth: 2 },
          encoding: { y, x: { ...x, field: 'low' }, x2: { field: 'high' } },
        },
        {
          mark: { type: 'circle', color: ACCENT, size: 70, opacity: 1 },
          encoding: { y, x: { ...x, field: 'difference' } },
        },
      ],
    },
  };
}
