import { STRUCTURE_FEATURE_NAMES, type StructureEffects } from '@threadwise/contracts';
import { columnNames, indicators, scoreOf, taskScore } from '@threadwise/labels';
import { argmax, groupBy, mean, meanRow, tally } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import type { Examples, Lesson } from '../model-kind.ts';

const MOST_FEATURES = 4;
/** A smaller gain may well be luck. */
const LEAST_GAIN = 1;
/** Among a thousand pairs of a value and a label, chance seldom gives one this far from what is expected. */
const LEAST_Z = 4;
/** Some fifty models are fitted, and more items would change their scores by little. */
const MOST_ITEMS = 2000;

type Predict = (rows: Int32Array[]) => number[][];

/**
 * Adds features one at a time, each the best on training, for as long as the held-out score rises. Many features say
 * the same, so leaving one out at a time would make them all look idle.
 */
export function structureEffects(
  { space, train, validation }: Pick<Lesson<Int32Array>, 'space' | 'train' | 'validation'>,
  fit: (train: Examples<Int32Array>) => Predict,
): StructureEffects {
  const items = createRandom('effects')
    .shuffle([...train.rows.keys()])
    .slice(0, MOST_ITEMS);
  const sample = {
    rows: items.map((item) => train.rows[item]!),
    labels: items.map((item) => train.labels[item]!),
  };
  const held = validation ?? train;
  const on = train.labels.map((label) => indicators(space, label));
  const left = STRUCTURE_FEATURE_NAMES.flatMap((feature, at) => {
    const example = clearestValue(
      train.rows.map((row) => row[at]!),
      on,
    );
    return example ? { feature, at, example } : [];
  });

  // By macro-F1, guessing at random does better than always giving the commonest label.
  const counts = [...tally(train.labels)];
  const commonest = counts[argmax(counts.map(([, count]) => count))]![0];
  const guess = (labels: string[]) => taskScore(space.labelling, held.labels, labels);
  const atRandom = Array.from({ length: 10 }, (_, round) =>
    guess(createRandom('guesses', round).shuffle(held.labels)),
  );
  let reached = Math.max(guess(held.labels.map(() => commonest)), mean(atRandom));
  const kept: number[] = [];
  const features: StructureEffects['features'] = [];
  while (features.length < MOST_FEATURES && left.length > 0) {
    const scorers = left.map(({ at }) => {
      const shown = new Set([...kept, at]);
      const only = (rows: Int32Array[]) =>
        rows.map((row) => row.map((value, i) => (shown.has(i) ? value : 0)));
      const predict = fit({ ...sample, rows: only(sample.rows) });
      return ({ rows, labels }: Examples<Int32Array>) => scoreOf(space, labels, predict(only(rows)));
    });
    const best = argmax(scorers.map((score) => score(sample)));
    const score = scorers[best]!(held);
    if (score - reached < LEAST_GAIN) break;
    const {
      feature,
      at,
      example: { column, ...shares },
    } = left.splice(best, 1)[0]!;
    features.push({ feature, gain: score - reached, label: columnNames(space)[column]!, ...shares });
    kept.push(at);
    reached = score;
  }
  return { measuredOn: validation ? 'validation' : 'training', features };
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
  const best = candidates[argmax(candidates.map(({ z }) => z))];
  return best && best.z >= LEAST_Z ? best.example : undefined;
}
