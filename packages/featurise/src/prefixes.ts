import { createPacker, packedSequences, packTexts } from '@threadwise/tables';
import type { PrefixKind } from './layouts.ts';
import type { PackedForest } from './packed-forest.ts';
import type { Marker, Pieces, Tokenizer } from './tokenizer.ts';

interface Prefix {
  field: 'minutes' | 'localId';
  open: Marker;
  close: Marker;
  phrase: (value: number) => string;
}

export const PREFIXES: Record<PrefixKind, Prefix> = {
  times: { field: 'minutes', open: '<t>', close: '</t>', phrase: timePhrase },
  authors: { field: 'localId', open: '<o>', close: '</o>', phrase: (localId) => `${ordinal(localId)} user` },
};

/** The distinct prefixes of one kind, and for each message the row of its own. */
export interface Prefixes {
  pieces: Pieces;
  rows: Int32Array;
}

export async function encodePrefixes(
  tokenizer: Tokenizer,
  kind: PrefixKind,
  { messages }: PackedForest,
): Promise<Prefixes> {
  const { field, open, close, phrase } = PREFIXES[kind];
  const distinct = new Map<number, number>();
  const rows = messages[field].map((value) => {
    if (!distinct.has(value)) distinct.set(value, distinct.size);
    return distinct.get(value)!;
  });
  const phrases = Array.from(distinct.keys(), phrase);
  const { tokens, offsets } = await tokenizer.encode(packTexts(phrases));
  const markers = Int32Array.of(tokenizer.markerId(open), tokenizer.markerId(close));
  const marked = createPacker<Int32Array>(Int32Array);
  for (let row = 0; row < phrases.length; row++) {
    marked.append(markers, 0, 1);
    marked.append(tokens, offsets[row], offsets[row + 1]);
    marked.append(markers, 1, 2);
    marked.endRow();
  }
  const texts = packTexts(phrases.map((text) => open + text + close));
  return { pieces: { texts, sequences: packedSequences(marked) }, rows };
}

/** Units stay plural, as in the paper: "after 1 days". */
export function timePhrase(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  return `after ${Math.floor(hours / 24)} days, ${hours % 24} hours, ${minutes % 60} minutes`;
}

export function ordinal(n: number): string {
  const teen = n % 100 >= 11 && n % 100 <= 13;
  return `${n}${teen ? 'th' : (['th', 'st', 'nd', 'rd'][n % 10] ?? 'th')}`;
}
