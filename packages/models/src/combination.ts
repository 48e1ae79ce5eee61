import type { LabelSpace } from '@threadwise/contracts';
import { columnLoss, indicators, logitsOf, probabilities, tuneAndScore } from '@threadwise/labels';
import { argmax, sum } from '@threadwise/lists';
import { minimise } from '@threadwise/solver';
import type { FittedModel } from './model-kind.ts';
import { storedAs } from './stored-arrays.ts';

/** Several models as one: a weighted sum of their log-odds. M members, C columns. */

/** How far the label leans from the likeliest towards rare classes: 1 treats all classes as equally common. */
const BALANCES = [0.5, 0.25, 0.75, 0, 1];

export interface Combination extends FittedModel {
  /** [M] */
  weights: Float32Array;
  /** [C] */
  biases: Float32Array;
}

/** [M, C]: what each member makes of one item, before calibration. */
export type Opinions = readonly (readonly number[])[];

export interface Judged {
  truth: string;
  opinions: Opinions;
}

export const combinationFiles = storedAs<Combination>('combination', {
  weights: 'numbers',
  biases: 'numbers',
});

export function combine({ space, weights, biases }: Combination, opinions: Opinions): number[] {
  return probabilities(
    space,
    weightedSum(
      opinions.map((row) => logitsOf(space, row)),
      weights,
      biases,
    ),
  );
}

/**
 * The weights minimise the log loss of held-out items, beside one more for the logits of the training `shares`, which
 * undoes the members' class weights. A standard normal prior on each weight's logarithm keeps it near 1 / M where the
 * items say little. Then the balance, or for sigmoids the threshold, is the one with the best score. With so few
 * parameters, a few hundred items are enough.
 */
export function fitCombination(
  space: LabelSpace,
  items: readonly Judged[],
  shares: readonly number[],
  balances = space.kind === 'labels' ? [0] : BALANCES,
): { model: Combination; balance: number } {
  const prior = logitsOf(space, shares);
  const count = items[0]!.opinions.length;
  const softmaxes = space.kind === 'targets' ? space.classes.length : 1;
  const usable = items
    .map(({ truth, opinions }) => ({
      on: indicators(space, truth),
      terms: [...opinions.map((row) => logitsOf(space, row)), prior],
    }))
    .filter(({ on }) => space.kind === 'labels' || sum(on) === softmaxes);

  // x = [the logarithm of M times each weight, the weight of the shares]
  const weightsAt = (x: Float64Array) => x.map((value, m) => (m < count ? Math.exp(value) / count : value));
  const objective = (x: Float64Array, gradient: Float64Array) => {
    const weights = weightsAt(x);
    let loss = x.reduce((total, value) => total + value ** 2 / 2, 0);
    gradient.set(x);
    for (const { on, terms } of usable) {
      probabilities(space, weightedSum(terms, weights)).forEach((p, c) => {
        loss += columnLoss(space, p, on[c]!);
        terms.forEach((term, m) => (gradient[m]! += (p - on[c]!) * term[c]! * (m < count ? weights[m]! : 1)));
      });
    }
    return loss;
  };
  const zeros = () => new Float64Array(count + 1);
  const fitted = weightsAt(minimise(objective, zeros(), { tolerance: 1e-4, maxIterations: 100 }, zeros()));

  const truth = items.map(({ truth }) => truth);
  const tried = balances.map((balance) => {
    const biases = Float32Array.from(prior, (logit) => (fitted[count]! - balance) * logit);
    const model = { space, weights: Float32Array.from(fitted.subarray(0, count)), biases };
    const rows = items.map(({ opinions }) => combine(model, opinions));
    const tuned = tuneAndScore(space, 'shared', truth, rows);
    return { model: { ...model, space: tuned.space }, balance, score: tuned.score };
  });
  return tried[argmax(tried.map(({ score }) => score))]!;
}

function weightedSum(terms: Opinions, weights: ArrayLike<number>, biases?: Float32Array): number[] {
  return terms[0]!.map((_, c) =>
    terms.reduce((total, term, m) => total + weights[m]! * term[c]!, biases?.[c] ?? 0),
  );
}
