/**
 * Words that never occur in the training data get no gradient, so AdamW only decays their rows. Training
 * therefore carries just the rows that occur, and the others are decayed in closed form afterwards.
 */
import type { Weights } from '@threadwise/autograd';
import { embeddingMatrixIn } from '../encoders/encoder-family.ts';

export interface TrainedRows {
  /** With only the rows that occur in the embedding matrix, if that is among them. */
  weights: Weights;
  /** From token ids to rows of that table. */
  renumber: (tokens: Int32Array) => Int32Array;
  /** With the whole matrix: the trained rows, and all others multiplied by `decay`. */
  restore: (trained: Weights, decay: number) => Weights;
}

export function trainedRows(weights: Weights, sequences: readonly Int32Array[]): TrainedRows {
  const name = embeddingMatrixIn(weights);
  if (!name) return { weights, renumber: (tokens) => tokens, restore: (trained) => trained };
  const whole = weights.get(name)!;
  const [height, width] = whole.shape as [number, number];
  const occurs = new Uint8Array(height);
  for (const tokens of sequences) for (const token of tokens) occurs[token] = 1;
  const words = [...occurs.keys()].filter((word) => occurs[word]);

  const rows = new Int32Array(height);
  const data = new Float32Array(words.length * width);
  words.forEach((word, row) => {
    rows[word] = row;
    data.set(whole.data.subarray(word * width, (word + 1) * width), row * width);
  });
  return {
    weights: new Map(weights).set(name, { data, shape: [words.length, width] }),
    renumber: (tokens) => tokens.map((token) => rows[token]!),
    restore(all, decay) {
      const trained = all.get(name)!;
      const restored = new Float32Array(whole.data.length);
      for (let i = 0; i < restored.length; i++) restored[i] = whole.data[i]! * decay;
      words.forEach((word, row) =>
        restored.set(trained.data.subarray(row * width, (row + 1) * width), word * width),
      );
      return new Map(all).set(name, { data: restored, shape: whole.shape });
    },
  };
}
