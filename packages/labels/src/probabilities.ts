import type { LabelSpace } from '@threadwise/contracts';

/** A space whose columns are softmaxes side by side: one, or one for each target. */
export type SoftmaxSpace = Exclude<LabelSpace, { kind: 'labels' }>;

export function probabilities(space: LabelSpace, logits: readonly number[]): number[] {
  if (space.kind === 'labels') return logits.map((logit) => 1 / (1 + Math.exp(-logit)));
  return logProbabilities(space, logits).map(Math.exp);
}

export function logProbabilities(space: SoftmaxSpace, logits: readonly number[]): number[] {
  return softmaxColumns(space).flatMap((columns) => {
    const group = columns.map((column) => logits[column]!);
    const largest = group.reduce((a, b) => Math.max(a, b));
    const normaliser = largest + Math.log(group.reduce((total, z) => total + Math.exp(z - largest), 0));
    return group.map((z) => z - normaliser);
  });
}

export function softmaxColumns(space: SoftmaxSpace): number[][] {
  let next = 0;
  return (space.kind === 'classes' ? [space.classes] : space.classes).map((names) => names.map(() => next++));
}

export function logitsOf({ kind }: LabelSpace, row: readonly number[]): number[] {
  const log = (p: number) => Math.log(Math.max(p, FLOOR));
  return row.map((p) => (kind === 'labels' ? log(p) - log(1 - p) : log(p)));
}

/** About the gap between 1 and the double below it. A probability of 0 or 1 then has a finite logit. */
const FLOOR = 1e-16;

/** A column's part of an item's log loss. Under a softmax, only the column that is on has one. */
export function columnLoss(space: LabelSpace, probability: number, on: number): number {
  if (on) return -Math.log(probability);
  return space.kind === 'labels' ? -Math.log(Math.max(1 - probability, FLOOR)) : 0;
}
