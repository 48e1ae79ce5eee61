import type { LearningCurve, Results } from '@threadwise/contracts';
import { type Chart, HALF, labelledLegend, scaleDomain, whisker } from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { countColumn, defineTable, numberColumn, settingColumn, spreadColumn, textColumn } from '../table.ts';
import { percent } from '../wording.ts';

// Okabe and Ito's colours, which colour-blind readers can tell apart. With five shapes they give 35 pairs.
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#1d2430'];
const SHAPES = ['circle', 'square', 'diamond', 'triangle-up', 'triangle-down'];

/** The paper's Figure 4 and Table 5. */
export function learningCurvesSection({ learningCurves }: Results): Section | null {
  if (learningCurves.length === 0) return null;
  const table = defineTable(
    learningCurves.flatMap(({ name, points }) => points.map((point) => ({ name, ...point }))),
    {
      name: 'learning-curves',
      caption: 'Macro-F1 by the size of the training set',
      columns: [
        textColumn('System', ({ name }) => name),
        numberColumn(
          'Share',
          ({ trainShare }) => trainShare,
          (share) => percent(100 * share),
        ),
        countColumn('Training items', ({ trainItems }) => trainItems),
        spreadColumn('Test', ({ macroF1 }) => macroF1),
        spreadColumn('Validation', ({ validationScore }) => validationScore),
        settingColumn('Learning rate', 'learningRate'),
        settingColumn('Dropout', 'dropout'),
      ],
    },
  );
  return {
    id: 'learning-curves',
    title: 'Learning curves',
    blocks: [
      'Each system is trained again on nested samples of whole training threads. A curve that still climbs at its ' +
        'right end would gain from more labelled data. Whiskers are one standard deviation over runs.',
      { charts: [curveChart(learningCurves)] },
      { summary: 'The numbers', folded: [{ table }] },
    ],
  };
}

function curveChart(curves: LearningCurve[]): Chart {
  const values = curves.flatMap(({ points }, system) =>
    points.map(({ trainItems, macroF1 }) => ({ system, trainItems, ...whisker(macroF1) })),
  );
  const legend = (range: string[]) =>
    labelledLegend(
      'system',
      curves.map((_, i) => range[i % range.length]!),
    );
  const domain = scaleDomain(values.flatMap(({ low, high }) => [low, high]));
  const y = {
    type: 'quantitative',
    title: 'Test macro-F1',
    scale: { domain, nice: true, zero: false },
  } as const;
  return {
    name: 'learning-curves',
    title: 'Macro-F1 by the size of the training set',
    width: HALF,
    labels: { system: curves.map(({ name }) => name) },
    spec: {
      height: 280,
      data: { values },
      encoding: {
        x: {
          field: 'trainItems',
          type: 'quantitative',
          title: 'Training items (log scale)',
          scale: { type: 'log', nice: false, padding: 12 },
          axis: { values: [...new Set(values.map(({ trainItems }) => trainItems))], format: ',d' },
        },
        color: legend(COLOURS),
      },
      layer: [
        { mark: { type: 'line', strokeWidth: 1.6 }, encoding: { y: { ...y, field: 'mean' } } },
        { mark: 'rule', encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } } },
        {
          mark: { type: 'point', filled: true, size: 50, opacity: 1 },
          encoding: { y: { ...y, field: 'mean' }, shape: legend(SHAPES) },
        },
      ],
    },
  };
}
