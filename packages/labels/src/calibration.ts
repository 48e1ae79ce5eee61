/** From a model's own probabilities, which class weights have shifted, to true ones. */
import type { Calibration, LabelSpace } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { minimise } from '@threadwise/solver';
import { indicators } from './label-space.ts';
import { columnLoss, logitsOf, probabilities } from './probabilities.ts';
import { type Training, trainingShares } from './training-shares.ts';

/**
 * How many held-out items the training split's shares are worth, in judging the shares of new data. A few dozen items
 * are too noisy to go by, and a thousand that differ from training show how new data will.
 */
const WORTH_OF_TRAINING = 200;

/**
 * By Bayes' rule, a true logit is the item's evidence plus the logit of the class's share. The evidence is the
 * model's logit less that of the share that training made it expect, over a temperature, plus a correction. Those
 * two minimise the log loss of the held-out items under the items' own shares, so a class that is scarce or absent
 * there by chance misleads neither. A standard normal prior on each correction and on the temperature's logarithm
 * leaves the known shift in place where the items say little.
 */
export function fitCalibration(
  space: LabelSpace,
  heldOut: readonly { truth: string; probabilities: readonly number[] }[],
  training: Training,
): Calibration {
  const { actual, apparent } = trainingShares(space, training);
  const expected = logitsOf(space, apparent);
  const items = heldOut.map((item) => ({
    evidence: logitsOf(space, item.probabilities).map((logit, i) => logit - expected[i]!),
    on: indicators(space, item.truth),
  }));
  // A softmax that lacks the true class has no loss, so only items that turn on one class in each count.
  const softmaxes = space.kind === 'targets' ? space.classes.length : 1;
  const usable = items.filter(({ on }) => space.kind === 'labels' || on.filter(Boolean).length === softmaxes);
  /** Of the shares among the held-out items and so many more, which have those of training. */
  const logitsOfShares = (more: number) =>
    logitsOf(
      space,
      actual.map((share, i) => (sum(usable, ({ on }) => on[i]!) + more * share) / (usable.length + more)),
    );

  // x = [log temperature, ...corrections]
  const calibrationAt = (x: Float64Array, shares: number[]) => ({
    temperature: Math.exp(x[0]!),
    biases: shares.map((logit, i) => logit + x[i + 1]!),
  });
  const own = logitsOfShares(1);
  const objective = (x: Float64Array, gradient: Float64Array) => {
    const calibration = calibrationAt(x, own);
    let loss = x.reduce((total, value) => total + value ** 2 / 2, 0);
    gradient.set(x);
    for (const { evidence, on } of usable) {
      probabilities(space, scale(calibration, evidence)).forEach((p, i) => {
        loss += columnLoss(space, p, on[i]!);
        gradient[0]! -= ((p - on[i]!) * evidence[i]!) / calibration.temperature;
        gradient[i + 1]! += p - on[i]!;
      });
    }
    return loss;
  };
  const zeros = () => new Float64Array(1 + actual.length);
  const fitted = minimise(objective, zeros(), { tolerance: 1e-4, maxIterations: 200 }, zeros());
  const { temperature, biases } = calibrationAt(fitted, logitsOfShares(WORTH_OF_TRAINING));
  return { temperature, biases: biases.map((bias, i) => bias - expected[i]! / temperature) };
}

/** A model's probability for each column of its space, calibrated. */
export function calibrate(space: LabelSpace, calibration: Calibration, raw: readonly number[]): number[] {
  return probabilities(space, scale(calibration, logitsOf(space, raw)));
}

function scale({ temperature, biases }: Calibration, logits: readonly number[]): number[] {
  return logits.map((logit, i) => logit / temperature + biases[i]!);
}
