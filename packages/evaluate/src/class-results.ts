import type { ClassResults, Labelling, OperatingPoint } from '@threadwise/contracts';
import { flagsOf, shownColumns, shownNames } from '@threadwise/labels';
import { groupBy, mean, sum } from '@threadwise/lists';
import jStat from 'jstat';
import { type JudgedItem, scoreClasses } from './batch-scores.ts';
import type { DefaultModel } from './default-model.ts';

export function classResults({ system, space, items, points }: DefaultModel, alpha: number): ClassResults {
  const { labelling } = space;
  const { names } = shownColumns(space);
  const isOn = ({ truth }: JudgedItem, name: string) => shownNames(labelling, truth).includes(name);
  return {
    system,
    classes: scoreClasses(labelling, items),
    reliability: reliability(
      items.flatMap((item) => names.map((name) => ({ p: item.probabilities[name]!, on: isOn(item, name) }))),
    ),
    operatingPoints: testOperatingPoints(labelling, points, items, alpha),
  };
}

export function testOperatingPoints(
  labelling: Labelling,
  points: readonly OperatingPoint[],
  items: readonly JudgedItem[],
  alpha = 0.05,
): ClassResults['operatingPoints'] {
  return points.map((point) => {
    if (point.threshold === null) return { ...point, test: null };
    const isFlagged = ({ probabilities }: JudgedItem) => flagsOf([point], probabilities).length > 0;
    const isTrue = ({ truth }: JudgedItem) => shownNames(labelling, truth).includes(point.label);
    const flagged = items.filter(isFlagged);
    const [precision, recall] = [
      shareOf(flagged, isTrue, alpha),
      shareOf(items.filter(isTrue), isFlagged, alpha),
    ];
    return { ...point, test: { flagged: flagged.length, precision, recall } };
  });
}

function reliability(claims: { p: number; on: boolean }[]): ClassResults['reliability'] {
  return [...groupBy(claims, ({ p }) => Math.min(9, Math.floor(10 * p)))]
    .sort(([a], [b]) => a - b)
    .map(([, own]) => ({
      count: own.length,
      stated: 100 * mean(own.map(({ p }) => p)),
      observed: 100 * mean(own.map(({ on }) => Number(on))),
    }));
}

/**
 * In percent, with Wilson's interval, which keeps a width at 100% where a bootstrap has none. Items of a thread err
 * together, so their number is divided by the design effect.
 */
export function shareOf<Item extends Pick<JudgedItem, 'thread'>>(
  items: readonly Item[],
  holds: (item: Item) => boolean,
  alpha: number,
) {
  if (items.length === 0) return null;
  const p = items.filter(holds).length / items.length;
  const threads = [...groupBy(items, ({ thread }) => thread).values()];
  const variance = sum(threads, (own) => (own.filter(holds).length - p * own.length) ** 2);
  const n = items.length / Math.max(1, variance / (items.length * p * (1 - p)) || 1);
  const z = jStat.normal.inv(1 - alpha / 2, 0, 1);
  const [centre, half] = [p + z ** 2 / (2 * n), z * Math.sqrt((p * (1 - p)) / n + z ** 2 / (4 * n ** 2))];
  const bound = (sign: number) =>
    Math.min(100, Math.max(0, (100 * (centre + sign * half)) / (1 + z ** 2 / n)));
  return { value: 100 * p, low: bound(-1), high: bound(1) };
}
