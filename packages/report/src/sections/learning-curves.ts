import { type LearningCurve, type Results, SCORE_NAMES } from '@threadwise/contracts';
import { type Chart, COLOURS, HALF, labelledLegend, scaleDomain, whisker } from '../charts/chart.ts';
import type { Block, Section } from '../section.ts';
import { countColumn, defineTable, numberColumn, settingColumn, spreadColumn, textColumn } from '../table.ts';
import { capitalised, percent } from '../wording.ts';

/** With the colours they give 35 pairs. */
const SHAPES = ['circle', 'square', 'diamond', 'triangle-up', 'triangle-down'];

/** Nested samples are as in Figure 4 and Table 5 of Penzo et al.; fresh draws, as in Ferreira and Vlachos. */
const SAMPLINGS = {
  nested: {
    name: 'learning-curves',
    scale: 'log',
    words:
      'Each system is trained again on nested samples of whole training threads. Whiskers are one standard deviation over runs.',
  },
  drawn: {
    name: 'bootstrapped-curves',
    scale: 'linear',
    words:
      'At each size, a system is fitted on several fresh draws from the training items, with fixed settings. Whiskers are one standard deviation over the draws.',
  },
} as const;

type Sampling = (typeof SAMPLINGS)[LearningCurve['sampling']];

export function learningCurvesSection({ task, learningCurves }: Results): Section | null {
  if (learningCurves.length === 0) return null;
  return {
    id: 'learning-curves',
    title: 'Learning curves',
    blocks: [
      'A curve that still climbs at its right end would gain from more labelled data.',
      ...Object.entries(SAMPLINGS).flatMap(([kind, sampling]) => {
        const curves = learningCurves.filter((curve) => curve.sampling === kind);
        return curves.length > 0 ? curveBlocks(curves, sampling, SCORE_NAMES[task]) : [];
      }),
    ],
  };
}

function curveBlocks(curves: LearningCurve[], sampling: Sampling, scoreName: string): Block[] {
  const table = defineTable(
    curves.flatMap(({ name, points }) => points.map((point) => ({ name, ...point }))),
    {
      name: sampling.name,
      caption: titleOf(scoreName),
      columns: [
        textColumn('System', ({ name }) => name),
        numberColumn(
          'Share',
          ({ trainShare }) => trainShare,
          (share) => percent(100 * share),
        ),
        countColumn('Training items', ({ trainItems }) => trainItems),
        spreadColumn('Test', ({ score }) => score),
        spreadColumn('Validation', ({ validationScore }) => validationScore),
        settingColumn('Learning rate', 'learningRate'),
        settingColumn('Dropout', 'dropout'),
      ],
    },
  );
  return [
    sampling.words,
    { charts: [curveChart(curves, sampling, scoreName)] },
    { summary: 'The numbers', folded: [{ table }] },
  ];
}

function titleOf(scoreName: string): string {
  return `${capitalised(scoreName)} by the size of the training set`;
}

function curveChart(curves: LearningCurve[], { name, scale }: Sampling, scoreName: string): Chart {
  const values = curves.flatMap(({ points }, system) =>
    points.map(({ trainItems, score }) => ({ system, trainItems, ...whisker(score) })),
  );
  const legend = (range: string[]) =>
    labelledLegend(
      'system',
      curves.map((_, i) => range[i % range.length]!),
    );
  const domain = scaleDomain(values.flatMap(({ low, high }) => [low, high]));
  const y = {
    type: 'quantitative',
    title: `Test ${scoreName}`,
    scale: { domain, nice: true, zero: false },
  } as const;
  return {
    name,
    title: titleOf(scoreName),
    width: HALF,
    labels: { system: curves.map(({ name }) => name) },
    spec: {
      height: 280,
      data: { values },
      encoding: {
        x: {
          field: 'trainItems',
          type: 'quantitative',
          title: scale === 'log' ? 'Training items (log scale)' : 'Training items',
          scale: { type: scale, nice: false, padding: 12 },
          axis: {
            values: [...new Set(values.map(({ trainItems }) => trainItems))],
            format: ',d',
            labelOverlap: true,
          },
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
