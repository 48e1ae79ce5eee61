import type { PrefixKind } from '@threadwise/contracts';
import { createPacker, packedSequences, packTexts, textAt } from '@threadwise/tables';
import type { PackedForest } from './packed-forest.ts';
import type { Marker, Pieces, Tokenizer } from './tokenizer.ts';

type Messages = PackedForest['messages'];

interface Prefix {
  /** What it is made from. */
  valueOf: (messages: Messages, row: number) => number | string;
  markers: [open: Marker, close: Marker] | [];
  /** Every phrase that these messages can get, and the place among them of a claim's in the chain of `target`. */
  phrases: (messages: Messages) => { phrases: string[]; rowOf: Prefixes['rowOf'] };
}

export const PREFIXES: Record<PrefixKind, Prefix> = {
  times: {
    valueOf: ({ minutes }, row) => minutes[row]!,
    markers: ['<t>', '</t>'],
    phrases: ({ minutes }) => byValue(minutes, timePhrase),
  },
  authors: {
    valueOf: ({ localId }, row) => localId[row]!,
    markers: ['<o>', '</o>'],
    phrases: ({ localId }) => byValue(localId, (id) => `${ordinal(id)} user`),
  },
  roles: { valueOf: ({ localId }, row) => localId[row]!, markers: [], phrases: byRole },
  metadata: {
    valueOf: ({ meta }, row) => textAt(meta, row),
    markers: [],
    phrases: ({ meta, parent }) =>
      byValue(
        Array.from(parent, (_, row) => textAt(meta, row)),
        (value) => value && `(${value})`,
      ),
  },
};

/** The distinct prefixes of one kind. */
export interface Prefixes {
  pieces: Pieces;
  rowOf: (message: number, target: number) => number;
}

export async function encodePrefixes(
  tokenizer: Tokenizer,
  kind: PrefixKind,
  { messages }: PackedForest,
): Promise<Prefixes> {
  const { markers } = PREFIXES[kind];
  const { phrases, rowOf } = PREFIXES[kind].phrases(messages);
  const { tokens, offsets } = await tokenizer.encode(packTexts(phrases));
  const ids = Int32Array.from(markers, (marker) => tokenizer.markerId(marker));
  const marked = createPacker<Int32Array>(Int32Array);
  for (let row = 0; row < phrases.length; row++) {
    marked.append(ids.subarray(0, 1));
    marked.append(tokens, offsets[row], offsets[row + 1]);
    marked.append(ids.subarray(1));
    marked.endRow();
  }
  const [open = '', close = ''] = markers;
  const texts = packTexts(phrases.map((text) => open + text + close));
  return { pieces: { texts, sequences: packedSequences(marked) }, rowOf };
}

function byValue<T>(values: Iterable<T>, phrase: (value: T) => string): ReturnType<Prefix['phrases']> {
  const distinct = new Map<T, number>();
  const rows = Int32Array.from(values, (value) => {
    if (!distinct.has(value)) distinct.set(value, distinct.size);
    return distinct.get(value)!;
  });
  return { phrases: Array.from(distinct.keys(), phrase), rowOf: (message) => rows[message]! };
}

/** As the target's author would say it. "You" wrote the last claim before that author's turn. */
function byRole({ parent, localId }: Messages): ReturnType<Prefix['phrases']> {
  const answered = new Int32Array(parent.length).fill(-1);
  parent.forEach((above, row) => {
    if (above >= 0) answered[row] = localId[above] === localId[row] ? answered[above]! : localId[above]!;
  });
  return {
    phrases: ['I:', 'you:', 'they:'],
    rowOf: (message, target) =>
      localId[message] === localId[target] ? 0 : localId[message] === answered[target] ? 1 : 2,
  };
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
