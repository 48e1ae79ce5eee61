import type { Calibration, LabelSpace, OperatingPoint, OperatingTarget } from '@threadwise/contracts';
import { calibrate } from './calibration.ts';
import { shownColumns, shownNames } from './column-names.ts';
import { type Cut, cutsOf } from './ranking.ts';

/** The precision of a threshold that finds fewer items than this is mostly chance: any model is right about one. */
const FEWEST_FOUND = 10;

/** `heldOut` has a model's own probabilities, and the thresholds are for the calibrated ones that users see. */
export function chooseOperatingPoints(
  { space, calibration }: { space: LabelSpace; calibration: Calibration },
  heldOut: readonly { truth: string; probabilities: readonly number[] }[],
  targets: readonly OperatingTarget[],
): OperatingPoint[] {
  const { names, probabilitiesOf } = shownColumns(space);
  const rows = heldOut.map(({ probabilities }) =>
    probabilitiesOf(calibrate(space, calibration, probabilities)),
  );
  return targets.map((target) => {
    const label = String(target.label);
    const isOn = heldOut.map(({ truth }) => shownNames(space.labelling, truth).includes(label));
    const column = names.indexOf(label);
    return pointOn(
      column < 0 || !isOn.includes(true)
        ? []
        : cutsOf(
            isOn,
            rows.map((row) => row[column]!),
          ),
      target,
    );
  });
}

export function pointOn(cuts: readonly Cut[], { label, precision, recall }: OperatingTarget): OperatingPoint {
  const [measure, wanted] =
    precision === undefined ? (['recall', recall!] as const) : (['precision', precision] as const);
  const telling = cuts.filter(({ hits }) => hits >= FEWEST_FOUND);
  // Of the thresholds that reach the precision, the highest that finds the most.
  const precise = telling.filter((cut) => cut.precision >= wanted);
  const chosen =
    measure === 'recall'
      ? cuts.find((cut) => cut.recall >= wanted)
      : precise.find(({ hits }) => hits === precise.at(-1)!.hits);
  const shown = chosen ?? telling.toReversed().toSorted((a, b) => b.precision - a.precision)[0];
  return {
    label: String(label),
    measure,
    wanted,
    // Halfway to the next item, so that no rounding moves one across.
    threshold: chosen ? (chosen.least + (cuts[cuts.indexOf(chosen) + 1]?.least ?? 0)) / 2 : null,
    validation: shown ? { precision: shown.precision, recall: shown.recall } : null,
  };
}

/** The labels whose thresholds a prediction's probabilities reach. */
export function flagsOf(points: readonly OperatingPoint[], probabilities: Record<string, number>): string[] {
  return points.flatMap(({ label, threshold }) =>
    threshold !== null && probabilities[label]! >= threshold ? label : [],
  );
}

/** For a point without a threshold. */
export function whyUnreached({ label, measure, wanted, validation }: OperatingPoint): string {
  const best = validation
    ? `The most is ${validation.precision.toFixed(1)}%, at a recall of ${validation.recall.toFixed(1)}%`
    : 'There are too few such messages to choose one on';
  return `No threshold gives "${label}" a ${measure} of ${wanted}% on validation, so it is not flagged. ${best}.`;
}
