import type { Examples } from '../model-kind.ts';

export interface Example {
  tokens: Int32Array;
  label: string;
}

export function zipExamples({ rows, labels }: Examples<Int32Array>): Example[] {
  return rows.map((tokens, i) => ({ tokens, label: labels[i]! }));
}
