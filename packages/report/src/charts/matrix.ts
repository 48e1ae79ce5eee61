import type { ClassMatrix } from '@threadwise/contracts';
import { ACCENT, type Chart, HALF, INK, labelledAxis, THIRD } from './chart.ts';

/** Beyond this, a matrix's cells are too small for their numbers. */
export const MOST_CLASSES_DRAWN = 12;

export interface MatrixCell {
  row: number;
  column: number;
  items: number;
  percent: number;
}

export function cellsOf({ items, percent }: ClassMatrix): MatrixCell[] {
  return items.flatMap((cells, row) =>
    cells.map((count, column) => ({ row, column, items: count, percent: percent[row]![column]! })),
  );
}

interface Matrix extends Pick<Chart, 'name' | 'title'> {
  classes: string[];
  cells: MatrixCell[];
  /** The number that a cell shows, and the one that gives the full colour. */
  field: 'items' | 'percent';
  darkest: number;
  axes?: { rows: string; columns: string };
}

export function matrixChart({ name, title, classes, cells, field, darkest, axes }: Matrix): Chart {
  const x = labelledAxis('column', axes?.columns);
  const y = labelledAxis('row', axes?.rows);
  const level = classes.length * Math.max(...classes.map(({ length }) => length)) <= 28;
  const [width, labelLimit] = classes.length > 5 ? [HALF, classes.length > 8 ? 150 : 180] : [THIRD, 100];
  return {
    name,
    title,
    width,
    labels: { row: classes, column: classes },
    spec: {
      height: Math.max(88, 28 * new Set(cells.map(({ row }) => row)).size),
      data: { values: cells },
      encoding: {
        x: { ...x, axis: { ...x.axis, labelAngle: level ? 0 : -40, labelLimit } },
        y: { ...y, axis: { ...y.axis, labelLimit } },
      },
      layer: [
        {
          mark: { type: 'rect', stroke: '#fff', strokeWidth: 2 },
          encoding: {
            fill: {
              field,
              type: 'quantitative',
              scale: { domain: [0, darkest], range: ['#f3f6fa', ACCENT], interpolate: 'rgb', clamp: true },
              legend: null,
            },
          },
        },
        {
          mark: {
            type: 'text',
            fontSize: { expr: `datum.${field} < 999.5 ? 12 : 9` },
            color: { expr: `datum.${field} > ${0.68 * darkest} ? '#fff' : '${INK}'` },
          },
          encoding: { text: { field, type: 'quantitative', format: '.0f' } },
        },
      ],
    },
  };
}
