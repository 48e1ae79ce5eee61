import type { EncoderModel } from '@threadwise/contracts';

export function probabilities(logits: readonly number[]): number[] {
  const normaliser = logSumExp(logits);
  return logits.map((logit) => Math.exp(logit - normaliser));
}

/** One item's term of `batchLoss`, from its logits. */
export function itemLoss(output: EncoderModel['output'], logits: readonly number[], target: number): number {
  const z = output === 'double-softmax' ? probabilities(logits) : logits;
  return logSumExp(z) - z[target]!;
}

function logSumExp(values: readonly number[]): number {
  const largest = Math.max(...values);
  return largest + Math.log(values.reduce((total, value) => total + Math.exp(value - largest), 0));
}
