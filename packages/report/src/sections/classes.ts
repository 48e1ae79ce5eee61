import type { ClassResults, Results } from '@threadwise/contracts';
import { whyUnreached } from '@threadwise/labels';
import { ACCENT, type Chart, COLOURS, HALF, labelledLegend, MUTED } from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { countColumn, defineTable, numberColumn, textColumn } from '../table.ts';
import { fixed, grouped } from '../wording.ts';

/** More curves than this cannot be told apart. */
const MOST_CURVES = COLOURS.length;
const PERCENT = { type: 'quantitative', scale: { domain: [0, 100] as number[] } } as const;

export function classesSection({ byClass, significance }: Results): Section | null {
  if (!byClass) return null;
  const { system, classes, operatingPoints: points } = byClass;
  const scores = defineTable(classes, {
    name: 'classes',
    caption: `Each class on test, by ${system}`,
    columns: [
      textColumn('Class', ({ name }) => name),
      countColumn('Items', ({ items }) => items),
      numberColumn('Precision', ({ precision }) => precision),
      numberColumn('Recall', ({ recall }) => recall),
      numberColumn('F1', ({ f1 }) => f1),
      numberColumn('Average precision', ({ averagePrecision }) => averagePrecision),
      numberColumn('ROC AUC', ({ rocAuc }) => rocAuc),
    ],
  });
  const onTest = (measure: 'precision' | 'recall') =>
    textColumn(`Test ${measure}`, ({ test }: (typeof points)[number]) => {
      const found = test?.[measure];
      return found && `${fixed(found.value)} (${fixed(found.low)} to ${fixed(found.high)})`;
    });
  const reached = points.filter(({ threshold }) => threshold !== null);
  const thresholds = defineTable(reached, {
    name: 'operating-points',
    caption: 'Thresholds, chosen on validation',
    columns: [
      textColumn('Class', ({ label }) => label),
      textColumn('Asked for', ({ measure, wanted }) => `${wanted}% ${measure}`),
      numberColumn(
        'Threshold',
        ({ threshold }) => threshold,
        (threshold) => fixed(threshold, 3),
      ),
      numberColumn('Flagged', ({ test }) => test?.flagged ?? null, grouped),
      onTest('precision'),
      onTest('recall'),
    ],
    notes: [
      `With ${significance.intervalPercent}% intervals. A threshold is chosen to just reach its target, so new messages often fall short.`,
    ],
  });
  return {
    id: 'classes',
    title: 'Classes and thresholds',
    blocks: [
      `These are of the model that predict takes: the run of ${system} that is best on validation, with its calibrated probabilities.`,
      reached.length > 0 && { table: thresholds },
      ...points.filter(({ threshold }) => threshold === null).map(whyUnreached),
      { table: scores },
      { charts: [curvesChart(byClass), reliabilityChart(byClass)] },
    ],
  };
}

/** Of the classes that have a threshold, and then the commonest. */
function curvesChart({ classes, operatingPoints }: ClassResults): Chart {
  const isAsked = ({ name }: { name: string }) => Number(operatingPoints.some(({ label }) => label === name));
  const shown = classes
    .toSorted((a, b) => isAsked(b) - isAsked(a) || b.items - a.items)
    .slice(0, MOST_CURVES);
  return {
    name: 'precision-recall',
    title: 'Precision and recall, as the threshold falls',
    width: HALF,
    labels: { name: shown.map(({ name }) => name) },
    spec: {
      height: 280,
      data: { values: shown.flatMap(({ curve }, name) => curve.map((point) => ({ name, ...point }))) },
      encoding: {
        x: { ...PERCENT, field: 'recall', title: 'Recall' },
        y: { ...PERCENT, field: 'precision', title: 'Precision' },
        color: labelledLegend('name', COLOURS.slice(0, shown.length)),
      },
      layer: [{ mark: { type: 'line', interpolate: 'step-before', strokeWidth: 1.6 } }],
    },
  };
}

function reliabilityChart({ reliability }: ClassResults): Chart {
  const diagonal = [0, 100].map((value) => ({ stated: value, observed: value }));
  return {
    name: 'reliability',
    title: 'How often a probability comes true',
    width: HALF,
    spec: {
      height: 280,
      data: { values: reliability },
      encoding: {
        x: { ...PERCENT, field: 'stated', title: 'Probability, in percent' },
        y: { ...PERCENT, field: 'observed', title: 'True, in percent' },
      },
      layer: [
        { data: { values: diagonal }, mark: { type: 'line', color: MUTED, strokeDash: [4, 4] } },
        {
          mark: { type: 'point', filled: true, color: ACCENT, opacity: 1 },
          encoding: {
            size: {
              field: 'count',
              type: 'quantitative',
              scale: { type: 'sqrt', range: [15, 250] },
              legend: null,
            },
          },
        },
      ],
    },
  };
}
