import { STRUCTURE_FEATURE_NAMES, type StructureEffects } from '@threadwise/contracts';
import { columnNames, indicators, scoreOf } from '@threadwise/labels';
import { argmax, groupBy, mean, meanRow } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import type { Lesson } from '../model-kind.ts';

const SHUFFLES = 3;
/** More items would change a loss by little, and each is predicted some forty times. */
const MOST_ITEMS = 3000;

/** Permutation importance for each feature that varies in training, with the clearest example of what it does. */
export function structureEffects(
  { space, train, validation }: Pick<Lesson<Int32Array>, 'space' | 'train' | 'validation'>,
  predict: (rows: Int32Array[]) => number[][],
): StructureEffects {
  const all = validation ?? train;
  const items = createRandom('effects')
    .shuffle([...all.rows.keys()])
    .slice(0, MOST_ITEMS);
  const [rows, labels] = [items.map((item) => all.rows[item]!), items.map((item) => all.labels[item]!)];
  const score = (given: Int32Array[]) => scoreOf(space, labels, predict(given));
  const intact = score(rows);
  const on = train.labels.map((label) => indicators(space, label));

  const features = STRUCTURE_FEATURE_NAMES.flatMap((feature, at) => {
    const example = clearestValue(
      train.rows.map((row) => row[at]!),
      on,
    );
    if (!example) return [];
    const shuffled = Array.from({ length: SHUFFLES }, (_, round) => {
      const donors = createRandom('effects', feature, round).shuffle(rows);
      return score(rows.map((row, i) => row.with(at, donors[i]![at]!)));
    });
    const { column, ...shares } = example;
    return { feature, loss: intact - mean(shuffled), label: columnNames(space)[column]!, ...shares };
  });
  return {
    measuredOn: validation ? 'validation' : 'training',
    features: features.sort((a, b) => b.loss - a.loss),
  };
}

/** The value and the column that go together most surely, by the z-score of the column's share. */
function clearestValue(values: number[], on: number[][]) {
  const overall = meanRow(on);
  const candidates = [...groupBy(values.keys(), (item) => values[item]!)].flatMap(([value, items]) =>
    value === 0 || items.length === values.length
      ? []
      : meanRow(items.map((item) => on[item]!)).map((share, column) => {
          const p = overall[column]!;
          const z =
            (share - p) * Math.sqrt(items.length / (p * (1 - p) * (1 - items.length / values.length)));
          return {
            z: z || 0,
            example: { value: value - 1, column, percent: 100 * share, percentOfAll: 100 * p },
          };
        }),
  );
  return candidates[argmax(candidates.map(({ z }) => z))]?.example;
}
