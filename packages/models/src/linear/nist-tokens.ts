import { lowerCaseText } from './text.ts';

const ENTITIES: Record<string, string> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&apos;': "'",
  '&quot;': '"',
  '&#124;': '|',
  '&#91;': '[',
  '&#93;': ']',
};

/**
 * A text's tokens in lower case, by the rules of NIST's mteval script. ASCII punctuation stands alone, except for
 * an apostrophe, a period or comma between digits, and a hyphen that follows no digit.
 */
export function nistTokens(codePoints: Int32Array): string[] {
  const spaced = lowerCaseText(codePoints)
    .replaceAll('<skipped>', '')
    .replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity)
    .replace(/[!-&(-+/:-@[-`{-~]|(?<!\d)[.,]|[.,](?!\d)|(?<=\d)-/g, ' $& ');
  return spaced.match(/\S+/g) ?? [];
}
