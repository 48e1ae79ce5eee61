/**
 * The loss of a head with C columns, for the fine-tuned encoder and the MTL nets alike:
 *
 *   Σ_i share_i · crossEntropy_i  +  Σ_i Σ_{k, l compared} negative_ik · truth_il · exp(p_ik − p_il)
 *
 * Cross-entropy is binary and averaged over the labels, or categorical and summed over the targets. The second sum
 * is Ferreira and Vlachos's cross-label dependency term, which pushes each wrong column k below each true column l.
 * As in their code it is summed over the batch while cross-entropy is averaged, so their values of α carry over.
 */
import {
  add,
  constant,
  exp,
  logSoftmax,
  matmul,
  mul,
  softmax,
  softplus,
  sum,
  type Value,
} from '@threadwise/autograd';
import type { LabelSpace, TrainSettings } from '@threadwise/contracts';
import { columnCount, indicators, logProbabilities, probabilities, softmaxColumns } from '@threadwise/labels';
import { activate, eachSoftmax } from './probabilities.ts';

export type Alphas = Pick<TrainSettings, 'alpha' | 'secondAlpha'>;

export interface Head {
  space: LabelSpace;
  /** "double-softmax" is for a space of classes only. */
  output: TrainSettings['output'];
}

/** What a label asks of the columns: [C] for an item, [B, C] for a batch. */
export interface Targets<T = number[]> {
  truth: T;
  /** The negative-label weights: each wrong column's in the cross-label term, α included. */
  negatives: T;
}

export function targetsOf(space: LabelSpace, label: string, { alpha, secondAlpha }: Alphas): Targets {
  const truth = indicators(space, label);
  if (space.kind === 'classes') return { truth, negatives: truth.map(() => 0) };
  // Each weight makes a mean over the pairs compared. With no pair, the term is 0.
  const weigh = (wrong: boolean, weight: number, pairs: number) => (wrong && pairs > 0 ? weight / pairs : 0);
  if (space.kind === 'labels') {
    const present = truth.reduce((total, on) => total + on, 0);
    return { truth, negatives: truth.map((on) => weigh(!on, alpha, present * (truth.length - present))) };
  }
  const negatives = softmaxColumns(space).flatMap((columns, target, all) => {
    const weight = target === 1 ? (secondAlpha ?? alpha) : alpha;
    return columns.map((column) => weigh(!truth[column], weight, (columns.length - 1) * (all.length - 1)));
  });
  return { truth, negatives };
}

/** `shares` is [B, 1], or one number for all: each item's weight in the mean cross-entropy. */
export function headLoss({ space, output }: Head, z: Value, targets: Targets<Value>, shares: Value): Value {
  const { truth, negatives } = targets;
  // The authors of the context paper take the probabilities for logits, and so apply softmax twice.
  const logits = output === 'double-softmax' ? softmax(z) : z;
  const terms =
    space.kind === 'labels'
      ? mul(softplus(mul(z, add(mul(truth, -2), 1))), 1 / space.labels.length) // −log σ(±z)
      : mul(mul(eachSoftmax(space, logits, logSoftmax), truth), -1);
  const crossEntropy = sum(mul(terms, shares));
  if (space.kind === 'classes') return crossEntropy;

  const p = activate(space, z);
  const width = columnCount(space);
  const pairs = constant({ data: Float32Array.from(compared(space).flat()), shape: [width, width] });
  return add(crossEntropy, sum(mul(matmul(mul(exp(p), negatives), pairs), mul(exp(mul(p, -1)), truth))));
}

/** One item's two terms of `headLoss`, on the host. */
export function itemLoss(
  { space, output }: Head,
  z: readonly number[],
  { truth, negatives }: Targets,
): { crossEntropy: number; crossLabel: number } {
  const total = (terms: number[]) => terms.reduce((a, b) => a + b, 0);
  const p = probabilities(space, z);
  const terms =
    space.kind === 'labels'
      ? z.map((logit, l) => logOnePlusExp(truth[l] ? -logit : logit) / z.length)
      : logProbabilities(space, output === 'double-softmax' ? p : z).map((log, l) => -truth[l]! * log);
  const pairs = space.kind === 'classes' ? [] : compared(space);
  const pairTerms = pairs.flatMap((row, k) =>
    row.map((counts, l) => counts * negatives[k]! * truth[l]! * Math.exp(p[k]! - p[l]!)),
  );
  return { crossEntropy: total(terms), crossLabel: total(pairTerms) };
}

/** [C, C]: 1 where two columns belong to different labels, or to different targets. */
function compared(space: Exclude<LabelSpace, { kind: 'classes' }>): number[][] {
  const owners =
    space.kind === 'labels'
      ? [...space.labels.keys()]
      : space.classes.flatMap((classes, target) => classes.map(() => target));
  return owners.map((owner) => owners.map((other) => Number(owner !== other)));
}

function logOnePlusExp(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}
