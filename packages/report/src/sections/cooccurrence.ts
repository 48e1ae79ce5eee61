import type { ClassMatrix, Results, SystemResult } from '@threadwise/contracts';
import { extent, nameFor } from '../charts/chart.ts';
import { cellsOf, type MatrixCell, matrixChart, MOST_CLASSES_DRAWN } from '../charts/matrix.ts';
import type { Section } from '../section.ts';
import { countColumn, defineTable, numberColumn, textColumn } from '../table.ts';

/** Which labels go together in the test items, and in each system's predictions of them. */
export function cooccurrenceSection(results: Results): Section | null {
  const { task, systems, classes, targets, verdict } = results;
  const truth = results.data.cooccurrence;
  if (!truth) return null;
  // The matrix is symmetric, and the classes of one target exclude each other.
  const cells = (matrix: ClassMatrix) =>
    cellsOf(matrix).filter(
      ({ row, column }) =>
        row >= column &&
        !targets.some((target) => target.classes.includes(row) && target.classes.includes(column)),
    );
  const shown = systems.filter(({ role }) => role !== 'dummy');
  const itemsOf = ({ cooccurrence }: SystemResult, { row, column }: MatrixCell) =>
    cooccurrence!.items[row]![column]!;
  const most = (cell: MatrixCell) => Math.max(cell.items, ...shown.map((system) => itemsOf(system, cell)));
  const occurring = cells(truth).filter((cell) => most(cell) > 0);
  if (occurring.length === 0) return null;

  const table = defineTable(occurring, {
    name: 'cooccurrence',
    caption: 'Test items with both labels, true and predicted',
    columns: [
      textColumn('Label', ({ row }) => classes[row]),
      textColumn('With', ({ column }) => classes[column]),
      countColumn('True', ({ items }) => items),
      ...shown.map((system) => numberColumn(system.name, (cell: MatrixCell) => itemsOf(system, cell))),
    ],
    notes: ['Predictions are a mean over the reported runs. Pairs of labels that never occur are left out.'],
  });
  // A label's own count, on the diagonal, would leave every pair pale.
  const [, darkest] = extent([1, ...occurring.filter(({ row, column }) => row !== column).map(most)]);
  const chart = (name: string, title: string, matrix: ClassMatrix) =>
    matrixChart({ name, title, classes, cells: cells(matrix), field: 'items', darkest });
  const predicted = (system: SystemResult) =>
    chart(
      nameFor('cooccurrence', systems.indexOf(system), system.name),
      `Predicted by ${system.name}`,
      system.cooccurrence!,
    );
  const best = shown.filter(({ name }) => name === verdict.headline);
  const others = shown.filter((system) => !best.includes(system));
  const drawn = classes.length <= MOST_CLASSES_DRAWN;
  return {
    id: 'cooccurrence',
    title: 'Label co-occurrence',
    blocks: [
      'Each cell counts the test items that have both labels' +
        (task === 'multilabel' ? ', and the diagonal all that have one' : '') +
        '. A system that has learnt how labels depend on each other predicts a pattern like the true one.',
      drawn
        ? { charts: [chart('cooccurrence-true', 'True', truth), ...best.map(predicted)] }
        : `With more than ${MOST_CLASSES_DRAWN} labels, the counts are given only as a table.`,
      drawn && others.length > 0 && { summary: 'Other systems', folded: [{ charts: others.map(predicted) }] },
      { summary: 'The numbers', folded: [{ table }] },
    ],
  };
}
