import type { Results, SystemResult } from '@threadwise/contracts';
import { ACCENT, type Chart, HALF, INK, labelledAxis, nameFor, THIRD } from '../charts/chart.ts';
import type { Section } from '../section.ts';
import { defineTable, numberColumn, textColumn } from '../table.ts';

/** Beyond this, a matrix's cells are too small for their numbers. */
const MOST_CLASSES_DRAWN = 12;

export function confusionSection({ systems, classes }: Results): Section {
  const shown = systems.filter(({ role }) => role !== 'dummy');
  const table = defineTable(
    shown.flatMap((system) =>
      cellsOf(system)
        .filter(({ items }) => items > 0)
        .map((cell) => ({ name: system.name, ...cell })),
    ),
    {
      name: 'confusion',
      caption: 'Test items by true and predicted label',
      columns: [
        textColumn('System', ({ name }) => name),
        textColumn('True', ({ truth }) => classes[truth]),
        textColumn('Predicted', ({ predicted }) => classes[predicted]),
        numberColumn('Items', ({ items }) => items),
        numberColumn('% of the true label', ({ percent }) => percent),
      ],
      notes: ['Items are a mean over the reported runs. Pairs of labels that never occur are left out.'],
    },
  );
  const drawn = classes.length <= MOST_CLASSES_DRAWN;
  return {
    id: 'confusion',
    title: 'Confusion matrices',
    blocks: [
      drawn
        ? 'Each row shows, in percent, where the test items with one true label went, over the reported runs.'
        : `With more than ${MOST_CLASSES_DRAWN} classes, the matrices are given only as a table.`,
      drawn && { charts: shown.map((system) => matrixChart(system, systems.indexOf(system), classes)) },
      { summary: 'The numbers', folded: [{ table }] },
    ],
  };
}

function cellsOf({ confusion }: SystemResult) {
  return confusion.items.flatMap((row, truth) =>
    row.map((items, predicted) => ({
      truth,
      predicted,
      items,
      percent: confusion.percent[truth]![predicted]!,
    })),
  );
}

function matrixChart(system: SystemResult, row: number, classes: string[]): Chart {
  const x = labelledAxis('predicted', 'Predicted');
  const y = labelledAxis('truth', 'True');
  const level = classes.length * Math.max(...classes.map(({ length }) => length)) <= 28;
  return {
    name: nameFor('confusion', row, system.name),
    title: system.name,
    width: classes.length > 5 ? HALF : THIRD,
    labels: { truth: classes, predicted: classes },
    spec: {
      height: Math.max(88, 28 * classes.length),
      data: { values: cellsOf(system) },
      encoding: {
        x: { ...x, axis: { ...x.axis, labelAngle: level ? 0 : -40, labelLimit: 100 } },
        y: { ...y, axis: { ...y.axis, labelLimit: 100 } },
      },
      layer: [
        {
          mark: { type: 'rect', stroke: '#fff', strokeWidth: 2 },
          encoding: {
            fill: {
              field: 'percent',
              type: 'quantitative',
              scale: { domain: [0, 100], range: ['#f3f6fa', ACCENT], interpolate: 'rgb' },
              legend: null,
            },
          },
        },
        {
          mark: { type: 'text', fontSize: 12, color: { expr: `datum.percent > 68 ? '#fff' : '${INK}'` } },
          encoding: { text: { field: 'percent', type: 'quantitative', format: '.0f' } },
        },
      ],
    },
  };
}
