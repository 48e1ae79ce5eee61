import type { Message } from '@threadwise/contracts';
import type { PrefixKind } from './layouts.ts';
import type { Marker, Piece, Tokenizer } from './tokenizer.ts';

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

/** Tokenises each distinct prefix of one kind once, and returns the look-up. */
export async function encodePrefixes(
  tokenizer: Tokenizer,
  kind: PrefixKind,
  messages: readonly Message[],
): Promise<(message: Message) => Piece> {
  const { field, open, close, phrase } = PREFIXES[kind];
  const values = [...new Set(messages.map((message) => message[field]!))];
  const phrases = values.map(phrase);
  const encoded = await tokenizer.encode(phrases);
  const pieces = new Map(
    values.map((value, i) => [
      value,
      {
        text: open + phrases[i]! + close,
        tokens: Int32Array.of(tokenizer.markerId(open), ...encoded[i]!, tokenizer.markerId(close)),
      },
    ]),
  );
  return (message) => pieces.get(message[field]!)!;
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
