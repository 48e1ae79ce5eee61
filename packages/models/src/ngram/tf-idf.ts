import type { SparseMatrix } from '../linear/sparse-matrix.ts';
import { NgramTrie, NONE, ROOT } from './ngram-trie.ts';

/** The longest n-gram. */
const ORDER = 4;

/** No n-gram crosses this symbol. */
export const BREAK = -1;

export interface TfIdf {
  /** [D, ORDER]: each n-gram's symbols, then -1s. */
  ngrams: Int32Array;
  /** [D] */
  idf: Float32Array;
}

/**
 * Learns the 1- to 4-grams of sequences of non-negative symbols. Of more than `maxFeatures`, it keeps those above
 * the lowest document frequency that leaves few enough, so that no tie is broken by the order of the data.
 */
export function fitTfIdf(sequences: readonly Int32Array[], maxFeatures: number): TfIdf {
  const trie = new NgramTrie();
  const frequencies: number[] = [];
  const lastSeenIn: number[] = [];
  sequences.forEach((sequence, document) => {
    for (let start = 0; start < sequence.length; start++) {
      const end = Math.min(start + ORDER, sequence.length);
      for (let at = start, node = ROOT; at < end && sequence[at] !== BREAK; at++) {
        node = trie.add(node, sequence[at]!);
        if (lastSeenIn[node] === document) continue;
        lastSeenIn[node] = document;
        frequencies[node] = (frequencies[node] ?? 0) + 1;
      }
    }
  });

  const tooRare =
    Int32Array.from(frequencies)
      .sort()
      .at(-maxFeatures - 1) ?? 0;
  const kept = [...frequencies.keys()].filter((node) => frequencies[node]! > tooRare);
  const ngrams = new Int32Array(kept.length * ORDER).fill(NONE);
  kept.forEach((node, feature) => ngrams.set(trie.spell(node), feature * ORDER));
  // Smoothed, as if one more document held every n-gram.
  const idf = Float32Array.from(
    kept,
    (node) => Math.log((1 + sequences.length) / (1 + frequencies[node]!)) + 1,
  );
  return { ngrams, idf };
}

/** A row a sequence: (1 + ln count) · idf for each known n-gram in it, scaled to unit length. */
export function transformTfIdf({ ngrams, idf }: TfIdf, sequences: readonly Int32Array[]): SparseMatrix {
  // An n-gram's beginning is at least as frequent and was met earlier, so it is in the list, and before it.
  // Each n-gram therefore adds one node, whose number is its column.
  const trie = new NgramTrie();
  for (let at = 0; at < ngrams.length; at += ORDER) {
    ngrams
      .subarray(at, at + ORDER)
      .reduce((node, symbol) => (symbol === NONE ? node : trie.add(node, symbol)), ROOT);
  }

  const capacity = sequences.reduce((sum, { length }) => sum + Math.min(ORDER * length, idf.length), 0);
  const offsets = new Int32Array(sequences.length + 1);
  const columns = new Int32Array(capacity);
  const values = new Float32Array(capacity);
  const counts = new Int32Array(idf.length);
  let size = 0;
  sequences.forEach((sequence, row) => {
    for (let start = 0; start < sequence.length; start++) {
      const end = Math.min(start + ORDER, sequence.length);
      for (let at = start, node = ROOT; at < end && sequence[at] !== BREAK; at++) {
        node = trie.find(node, sequence[at]!);
        if (node === NONE) break;
        if (counts[node]!++ === 0) columns[size++] = node;
      }
    }
    let squares = 0;
    for (let at = offsets[row]!; at < size; at++) {
      const column = columns[at]!;
      values[at] = (1 + Math.log(counts[column]!)) * idf[column]!;
      squares += values[at]! * values[at]!;
      counts[column] = 0;
    }
    for (let at = offsets[row]!; at < size; at++) values[at]! /= Math.sqrt(squares);
    offsets[row + 1] = size;
  });
  return { width: idf.length, offsets, columns: columns.subarray(0, size), values: values.subarray(0, size) };
}
