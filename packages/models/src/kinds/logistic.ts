import { frequentTerms, termsOf } from '../linear/frequent-terms.ts';
import { fitLinear, type LinearModel, predictLinear } from '../linear/linear-model.ts';
import { LINGUISTIC_FEATURES, linguisticFeatures } from '../linear/linguistic-features.ts';
import { type LogisticSettings, solveLogistic } from '../linear/logistic-regression.ts';
import { nistTokens } from '../linear/nist-tokens.ts';
import { type SparseMatrix, sparseRows } from '../linear/sparse-matrix.ts';
import type { ModelKind } from '../model-kind.ts';
import { storedAs } from '../stored-arrays.ts';

const TERMS = 500;

/** Logistic regression on the linguistic features, then the counts of `terms`. Its weights take them unscaled. */
export interface LogisticModel extends LinearModel {
  terms: string[];
}

export const logistic: ModelKind<Int32Array, LogisticSettings, LogisticModel> = {
  fit({ space, train: { rows: texts, labels } }, grid) {
    const terms = frequentTerms(texts, TERMS);
    const raw = featuresOf(terms, texts);
    // Only the scale matters: the intercepts are free, so they take up the means, and the matrix stays sparse.
    const scales = inverseDeviations(raw);
    const features = { ...raw, values: raw.values.map((value, at) => value * scales[raw.columns[at]!]!) };
    const unscale = (weight: number, at: number) => weight * (scales[at % (raw.width + 1)] ?? 1);
    const models = fitLinear(space, labels, { width: raw.width, count: grid.length }, (problem) =>
      solveLogistic(features, problem, grid).map((weights) => weights.map(unscale)),
    );
    return models.map((model) => ({ model: { ...model, terms } }));
  },
  predict: (model, texts) => predictLinear(model, featuresOf(model.terms, texts)),
  ...storedAs<LogisticModel>('logistic-model', { terms: 'words', weights: 'numbers' }),
};

function featuresOf(terms: readonly string[], texts: readonly Int32Array[]): SparseMatrix {
  const columns = new Map(terms.map((term, i) => [term, LINGUISTIC_FEATURES + i]));
  return sparseRows(LINGUISTIC_FEATURES + terms.length, texts, (text, add) => {
    const tokens = nistTokens(text);
    const row = new Map(linguisticFeatures(tokens).entries());
    for (const term of termsOf(tokens)) {
      const column = columns.get(term);
      if (column !== undefined) row.set(column, (row.get(column) ?? 0) + 1);
    }
    for (const [column, value] of row) if (value !== 0) add(column, value);
  });
}

/** 1 over each column's standard deviation, or 0 for a constant column. */
function inverseDeviations({ width, offsets, columns, values }: SparseMatrix): Float64Array {
  const rows = offsets.length - 1;
  const sums = new Float64Array(width);
  const squares = new Float64Array(width);
  values.forEach((value, at) => {
    sums[columns[at]!]! += value;
    squares[columns[at]!]! += value ** 2;
  });
  return sums.map((sum, j) => {
    const variance = squares[j]! / rows - (sum / rows) ** 2;
    return variance > (1e-9 * squares[j]!) / rows ? variance ** -0.5 : 0; // Less is rounding error.
  });
}
