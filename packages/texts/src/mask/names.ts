import { LETTER, UNSPACED } from './letters.ts';
import type { Span } from './markup.ts';
import { COMMON, COMMONEST, isWord, KNOWN } from './words.ts';

/** A number or a shorter name, such as "42" or "al", would mask far more than itself. */
const MASKABLE = new RegExp(String.raw`^(?=.*\p{L})(?:.{3}|[${UNSPACED}]{2})`, 'su');
/** It bounds the work for each word of a text. */
const LONGEST = 100;

export interface Names {
  keys: Set<string>;
  /** The hash of each start of each name, which rules out most words at their first letter. */
  starts: Set<number>;
}

/** WrenHeron, wren_heron and "Wren Heron" have one key. No name reaches across the end of a clause unless it has one. */
function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/(?<=[\p{L}\p{N}]{3})[.,;:!?]\s+(?=[\p{L}\p{N}])|\n/gu, '\n')
    .replace(/[^\p{L}\p{M}\p{N}\n]/gu, '');
}

const [GAP, SPACED, ALONE] = [1, 2, 3];
const KINDS = [
  [SPACED, new RegExp(LETTER, 'u')],
  [ALONE, /[\p{L}\p{M}\p{N}]/u],
] as const;
let traits: Uint32Array | undefined;

/** A character's lower case times 4, plus its kind. Every character of the data is asked for, so it is remembered. */
function traitsOf(code = 32): number {
  traits ??= new Uint32Array(0x110000);
  if (traits[code] === 0) {
    const character = String.fromCodePoint(code);
    const kind = character === 'ー' ? ALONE : (KINDS.find(([, test]) => test.test(character))?.[0] ?? GAP);
    // Only a whole word says which of the two small sigmas it has.
    traits[code] = character.toLowerCase().replace('ς', 'σ').codePointAt(0)! * 4 + kind;
  }
  return traits[code]!;
}

const kindAt = (text: string, index: number) => traitsOf(text.codePointAt(index)) & 3;
const width = (text: string, index: number) => (text.codePointAt(index)! > 0xffff ? 2 : 1);
const extend = (hash: number, text: string, index: number) =>
  (Math.imul(hash, 31) + traitsOf(text.codePointAt(index))) & 0x3fffffff;

export function indexNames(written: Iterable<string>): Names {
  const names: Names = { keys: new Set(), starts: new Set() };
  for (const one of written) {
    const name = one.normalize('NFC').replace(/^(?:@|\/?u\/)/, '');
    const key = keyOf(name);
    if (!MASKABLE.test(key)) continue;
    names.keys.add(key);
    for (let [index, hash] = [0, 0]; index < Math.min(name.length, LONGEST); index += width(name, index)) {
      if (kindAt(name, index) !== GAP) names.starts.add((hash = extend(hash, name, index)));
    }
  }
  return names;
}

/** Where names stand as whole words, unless `stays` as they are written there. Of those at one word, the longest. */
export function findNames(text: string, names: Names, stays: (written: string) => boolean): Span[] {
  const spans: Span[] = [];
  let before = GAP;
  for (let index = 0; index < text.length;) {
    const kind = kindAt(text, index);
    const end =
      kind === ALONE || (kind === SPACED && before !== SPACED) ? nameEnd(text, index, names, stays) : 0;
    if (end > 0) spans.push([index, end]);
    before = end > 0 ? GAP : kind;
    index = end || index + width(text, index);
  }
  return spans;
}

function nameEnd(text: string, start: number, names: Names, stays: (written: string) => boolean): number {
  let end = 0;
  let hash = 0;
  for (let index = start; index < Math.min(text.length, start + LONGEST); index += width(text, index)) {
    const kind = kindAt(text, index);
    if (kind === GAP) continue;
    hash = extend(hash, text, index);
    if (!names.starts.has(hash)) break;
    const next = index + width(text, index);
    if (kind === SPACED && kindAt(text, next) === SPACED) continue;
    const written = text.slice(start, next);
    if (names.keys.has(keyOf(written)) && !stays(written)) end = next;
  }
  return end;
}

/** "will", "Will", "otter" and "just saying" are. "Peter", "Just Saying" and "wren heron" are not. */
export function isOrdinary(written: string): boolean {
  const words = written.split(/[ '’]/);
  const capitalised = words.every((word) => /^\P{Ll}/u.test(word));
  if (isWord(keyOf(written), capitalised ? COMMON : KNOWN)) return true;
  return !capitalised && words.every((word) => isWord(word, COMMONEST));
}
