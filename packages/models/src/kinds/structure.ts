import {
  type LabelSpace,
  STRUCTURE_FEATURE_NAMES,
  STRUCTURE_FEATURES,
  STRUCTURE_MODEL,
  type StructureEffects,
  structureEffectsSchema,
} from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { fitLinear, type LinearModel, predictLinear } from '../linear/linear-model.ts';
import { solveLogistic } from '../linear/logistic-regression.ts';
import { type SparseMatrix, sparseRows } from '../linear/sparse-matrix.ts';
import { structureEffects } from '../linear/structure-effects.ts';
import type { Examples, ModelKind } from '../model-kind.ts';
import { storedAs } from '../stored-arrays.ts';

/** Logistic regression on one indicator for each value of each of STRUCTURE_FEATURES. */
export interface StructureModel extends LinearModel {
  effects: StructureEffects;
}

const SIZES = STRUCTURE_FEATURE_NAMES.map((name) => STRUCTURE_FEATURES[name].values.length);
const STARTS = SIZES.map((_, i) => sum(SIZES.slice(0, i)));

export const structure: ModelKind<Int32Array, { c: number }, StructureModel> = {
  fit({ space, train, validation }, points) {
    const effects = structureEffects({ space, train, validation }, (examples) => {
      const [model] = fitModels(space, examples, [{ c: 1 }]);
      return (rows) => predictLinear(model!, featuresOf(rows));
    });
    return fitModels(space, train, points).map((model) => ({ model: { ...model, effects } }));
  },
  predict: (model, rows) => predictLinear(model, featuresOf(rows)),
  ...storedAs<StructureModel>(
    STRUCTURE_MODEL.kind,
    { weights: 'numbers' },
    { effects: structureEffectsSchema },
  ),
};

function fitModels(
  space: LabelSpace,
  { rows, labels }: Examples<Int32Array>,
  points: { c: number }[],
): LinearModel[] {
  const features = featuresOf(rows);
  const grid = points.map(({ c }) => ({ penalty: 'l2' as const, c }));
  return fitLinear(space, labels, { width: features.width, count: grid.length }, (problem) =>
    solveLogistic(features, problem, grid),
  );
}

function featuresOf(rows: readonly Int32Array[]): SparseMatrix {
  return sparseRows(sum(SIZES), rows, (row, add) =>
    row.forEach((value, feature) => {
      if (value > 0) add(STARTS[feature]! + value - 1, 1);
    }),
  );
}
