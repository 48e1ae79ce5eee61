/**
 * Words that never occur in the training data get no gradient, so AdamW only decays their rows. Training
 * therefore carries just the rows that occur, and the others are decayed in closed form afterwards.
 */
import type { Tensor } from '@threadwise/autograd';

export interface TrainedRows {
  /** The rows that occur, as a table of their own. */
  table: Tensor;
  /** From token ids to rows of that table. */
  renumber: (tokens: Int32Array) => Int32Array;
  /** The whole table: `trained` in its rows, and all others multiplied by `decay`. */
  restore: (trained: Tensor, decay: number) => Tensor;
}

export function trainedRows(whole: Tensor, sequences: readonly Int32Array[]): TrainedRows {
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
    table: { data, shape: [words.length, width] },
    renumber: (tokens) => tokens.map((token) => rows[token]!),
    restore(trained, decay) {
      const restored = new Float32Array(whole.data.length);
      for (let i = 0; i < restored.length; i++) restored[i] = whole.data[i]! * decay;
      words.forEach((word, row) =>
        restored.set(trained.data.subarray(row * width, (row + 1) * width), word * width),
      );
      return { data: restored, shape: whole.shape };
    },
  };
}
