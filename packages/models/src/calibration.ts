/** Temperature scaling. It keeps the order of a softmax's classes, and of the items within a sigmoid's column. */
import { type Calibration, columnCount, indicators, type LabelSpace } from '@threadwise/contracts';
import { minimise } from './linear/lbfgs.ts';
import { probabilities } from './probabilities.ts';

/** About the gap between 1 and the double below it. A probability of 0 or 1 then has a finite logit. */
const FLOOR = 1e-16;

/**
 * Minimises the log loss of held-out predictions. A standard normal prior on each bias and on the temperature's
 * logarithm keeps them finite where the items are few, or all right, or a label never occurs.
 */
export function fitCalibration(
  space: LabelSpace,
  heldOut: readonly { truth: string; probabilities: readonly number[] }[],
): Calibration {
  const items = heldOut.map((item) => ({
    logits: logitsOf(space, item.probabilities),
    on: indicators(space, item.truth),
  }));
  // A softmax that lacks the true class has no loss, so only items that turn on one class in each count.
  const softmaxes = space.kind === 'targets' ? space.classes.length : 1;
  const usable = items.filter(({ on }) => space.kind === 'labels' || on.filter(Boolean).length === softmaxes);

  // x = [log temperature, ...biases]
  const calibrationAt = (x: Float64Array) => ({ temperature: Math.exp(x[0]!), biases: [...x.subarray(1)] });
  const objective = (x: Float64Array, gradient: Float64Array) => {
    const calibration = calibrationAt(x);
    let loss = x.reduce((total, value) => total + value ** 2 / 2, 0);
    gradient.set(x);
    for (const { logits, on } of usable) {
      probabilities(space, scale(calibration, logits)).forEach((p, i) => {
        if (on[i]) loss -= Math.log(p);
        else if (space.kind === 'labels') loss -= Math.log(Math.max(1 - p, FLOOR));
        gradient[0]! -= ((p - on[i]!) * logits[i]!) / calibration.temperature;
        if (space.kind === 'labels') gradient[i + 1]! += p - on[i]!;
      });
    }
    return loss;
  };
  const zeros = () => new Float64Array(1 + columnCount(space));
  return calibrationAt(minimise(objective, zeros(), { tolerance: 1e-4, maxIterations: 200 }, zeros()));
}

/** A model's probability for each column of its space, calibrated. */
export function calibrate(space: LabelSpace, calibration: Calibration, raw: readonly number[]): number[] {
  return probabilities(space, scale(calibration, logitsOf(space, raw)));
}

function scale({ temperature, biases }: Calibration, logits: readonly number[]): number[] {
  return logits.map((logit, i) => logit / temperature + biases[i]!);
}

function logitsOf({ kind }: LabelSpace, row: readonly number[]): number[] {
  const log = (p: number) => Math.log(Math.max(p, FLOOR));
  return row.map((p) => (kind === 'labels' ? log(p) - log(1 - p) : log(p)));
}
