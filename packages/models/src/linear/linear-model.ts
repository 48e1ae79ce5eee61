// N items, D features, K classes of one classifier.
import type { LabelSpace } from '@threadwise/contracts';
import { columnCount, indicators, probabilities, softmaxColumns } from '@threadwise/labels';
import { rowTimes, type SparseMatrix } from './sparse-matrix.ts';

/** The logit of what training always saw. It is finite, so that every probability has a logarithm. */
const CERTAIN = 30;

export interface LinearModel {
  space: LabelSpace;
  /** [columns, D + 1]: a row of weights for each column of the space, with its intercept last. */
  weights: Float32Array;
}

/** A single-label problem: the whole task, one target, or one label against its absence. */
export interface Problem {
  /** [N], each below `classCount`. Every class occurs. */
  targets: Int32Array;
  /** At least 2. */
  classCount: number;
}

/** Of two classes the first has no row and scores 0, which is the usual binary model. */
export function rowsFor(classCount: number): number {
  return classCount === 2 ? 1 : classCount;
}

/**
 * Fits `count` models of the space, such as one for each point of a grid. `solve` is given each of the space's
 * problems, and returns [rowsFor(K), D + 1] weights for each model. A column that `labels` never turn on is not
 * fitted and gets next to no probability.
 */
export function fitLinear(
  space: LabelSpace,
  labels: readonly string[],
  { width, count }: { width: number; count: number },
  solve: (problem: Problem) => Float32Array[],
): LinearModel[] {
  const stride = width + 1;
  const unfitted = new Float32Array(columnCount(space) * stride);
  for (let at = width; at < unfitted.length; at += stride) unfitted[at] = -CERTAIN;
  const models = Array.from({ length: count }, () => ({ space, weights: unfitted.slice() }));

  for (const columns of trueColumns(space, labels)) {
    const seen = [...new Set(columns)].sort((a, b) => a - b);
    const targets = Int32Array.from(columns, (column) => seen.indexOf(column));
    const solutions = seen.length > 1 ? solve({ targets, classCount: seen.length }) : [];
    const rowless = seen.length - rowsFor(seen.length);
    models.forEach(({ weights }, i) =>
      seen.forEach((column, k) => {
        if (column === OFF) return;
        const row = k - rowless;
        if (seen.length === 1) weights[column * stride + width] = CERTAIN;
        else if (row < 0) weights[column * stride + width] = 0;
        else weights.set(solutions[i]!.subarray(row * stride, (row + 1) * stride), column * stride);
      }),
    );
  }
  return models;
}

/** [N, columns] */
export function predictLinear(model: LinearModel, features: SparseMatrix): number[][] {
  const weights = new Float64Array(model.weights);
  const columns = { length: columnCount(model.space) };
  return Array.from({ length: features.offsets.length - 1 }, (_, i) =>
    probabilities(
      model.space,
      Array.from(columns, (_, column) => rowTimes(features, i, weights, column * (features.width + 1))),
    ),
  );
}

/** In place of a column: the item lacks the problem's label. It sorts first, so it is the class with no row. */
const OFF = -1;

/** For each of the space's problems, the column that each label turns on. */
function trueColumns(space: LabelSpace, labels: readonly string[]): number[][] {
  const rows = Array.from(new Set(labels), (label) => [label, indicators(space, label)] as const);
  const groups = space.kind === 'labels' ? space.labels.map((_, column) => [column]) : softmaxColumns(space);
  return groups.map((group) => {
    const columns = new Map(rows.map(([label, row]) => [label, group.find((column) => row[column] === 1)]));
    return labels.map((label) => columns.get(label) ?? OFF);
  });
}
