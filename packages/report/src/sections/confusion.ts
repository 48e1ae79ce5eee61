import type { Results, SystemResult } from '@threadwise/contracts';
import { nameFor } from '../charts/chart.ts';
import { cellsOf, matrixChart, MOST_CLASSES_DRAWN } from '../charts/matrix.ts';
import type { Section } from '../section.ts';
import { defineTable, numberColumn, textColumn } from '../table.ts';

const LABEL_SET_CELLS =
  "A label against itself gives its recall. Against another, it counts only errors: items that were given that label, and don't have it.";

export function confusionSection({ task, systems, classes, targets, verdict }: Results): Section | null {
  if (classes.length === 0) return null;
  const shown = systems.filter(({ role }) => role !== 'dummy');
  const cells = ({ confusion }: SystemResult) =>
    cellsOf(confusion).filter(({ row, column }) =>
      targets.every((target) => target.classes.includes(row) === target.classes.includes(column)),
    );
  const table = defineTable(
    shown.flatMap((system) =>
      cells(system)
        .filter(({ items }) => items > 0)
        .map((cell) => ({ name: system.name, ...cell })),
    ),
    {
      name: 'confusion',
      caption: 'Test items by true and predicted label',
      columns: [
        textColumn('System', ({ name }) => name),
        textColumn('True', ({ row }) => classes[row]),
        textColumn('Predicted', ({ column }) => classes[column]),
        numberColumn('Items', ({ items }) => items),
        numberColumn('% of the true label', ({ percent }) => percent),
      ],
      notes: [
        task === 'multilabel' && LABEL_SET_CELLS,
        'Items are a mean over the reported runs. Pairs of labels that never occur are left out.',
      ],
    },
  );
  const chart = (system: SystemResult) =>
    matrixChart({
      name: nameFor('confusion', systems.indexOf(system), system.name),
      title: system.name,
      classes,
      cells: cells(system),
      field: 'percent',
      darkest: 100,
      axes: { rows: 'True', columns: 'Predicted' },
    });
  const drawn = classes.length <= MOST_CLASSES_DRAWN ? shown : [];
  // The matrices of label sets are large, and so only the best system's is in view.
  const inView = drawn.filter(({ name }) => task === 'single-label' || name === verdict.headline);
  const others = drawn.filter((system) => !inView.includes(system));
  return {
    id: 'confusion',
    title: 'Confusion matrices',
    blocks: [
      classes.length <= MOST_CLASSES_DRAWN
        ? task === 'multilabel'
          ? 'Each row is in percent of the test items that truly have its label, over the reported runs.'
          : 'Each row shows, in percent, where the test items with one true label went, over the reported runs.'
        : `With more than ${MOST_CLASSES_DRAWN} classes, the matrices are given only as a table.`,
      task === 'multilabel' &&
        `${LABEL_SET_CELLS} An item may be given several labels or none, so a row need not add up to 100.`,
      inView.length > 0 && { charts: inView.map(chart) },
      others.length > 0 && { summary: 'Other systems', folded: [{ charts: others.map(chart) }] },
      table.rows.length > 0 && { summary: 'The numbers', folded: [{ table }] },
    ],
  };
}
