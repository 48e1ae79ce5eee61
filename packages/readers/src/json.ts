import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { isUserError, UserError } from '@threadwise/contracts';
import type { Origin } from './corpus.ts';
import { textChunks } from './files.ts';
import { MAX_ROW_BYTES } from './values.ts';

const MAX_NESTING = 100;
const BETWEEN_TOKENS = 0;
/** In one object, which is held whole and may be a whole table. V8 all but stops at 2^23 keys. */
const MAX_VALUES = 8_000_000;
const REMEDY = 'Write an object on each line, or one list of objects.';

export interface PlacedObject {
  /** The file and the line, for errors. */
  place: string;
  value: object;
  /** It is all of its file. */
  isAlone?: boolean;
}

export interface NumberedObject extends PlacedObject {
  /** Its row counts from 1. */
  origin: Omit<Origin, 'id'>;
}

/** Numbers stay as they are written, since ids may exceed 2^53. */
class ExactTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    return digits as unknown as number;
  }

  /** Gives null for each NaN outside a string. The library has no option, and only its state tells where it is. */
  writeWithNaN(text: string): void {
    text.split('NaN').forEach((part, index) => {
      if (index > 0)
        this.write((this as unknown as { state: number }).state === BETWEEN_TOKENS ? 'null' : 'NaN');
      this.write(part);
    });
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** The objects of JSON Lines or of a JSON list, as they come. Each number in them is a string, and Python's NaN is null.
 * A line that is one object is not even parsed unless it `mayMatter`. */
export async function* jsonObjects(
  path: string,
  mayMatter?: (line: string) => boolean,
): AsyncGenerator<NumberedObject> {
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ paths: ['$', '$.*'], separator: '' });
  const found: NumberedObject[] = [];
  let [line, start, depth, entries] = [1, 1, 0, 0];
  let [values, sinceToken] = [0, 0];
  let inList = false;
  const refuse = (cause: string, at = line) => new UserError(`${path}, line ${at}: ${cause}. ${REMEDY}`);

  tokenizer.onToken = (token) => {
    if (depth === 0) inList = token.token === TokenType.LEFT_BRACKET;
    if (depth <= Number(inList)) [start, values] = [line, 0];
    sinceToken = 0;
    if (
      token.token === TokenType.COMMA ||
      token.token === TokenType.LEFT_BRACKET ||
      token.token === TokenType.LEFT_BRACE
    )
      values++;
    if (values > MAX_VALUES)
      throw refuse(`one object holds more than the limit of ${MAX_VALUES} values`, start);
    if (token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET) depth++;
    if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > MAX_NESTING) throw refuse(`it is nested too deeply, over the limit of ${MAX_NESTING} levels`);
    parser.write(token);
  };
  parser.onValue = ({ value, parent, stack }) => {
    if (stack.length !== Number(inList)) return;
    if (!isObject(value)) throw refuse('it is not an object');
    entries++;
    const place = `${path}, line ${start}${inList ? `, entry ${entries}` : ''}`;
    found.push({ place, origin: { file: path, row: entries }, value });
    // A long list is never held whole.
    if (Array.isArray(parent)) parent.length = 0;
  };
  tokenizer.onError = (error) => {
    if (isUserError(error)) throw error;
    throw refuse(`${start < line ? `with the object that opens on line ${start}, ` : ''}it is not JSON`);
  };

  let held = '';
  for await (const read of textChunks(path)) {
    // No chunk ends inside a NaN.
    const [chunk, rest] = cutBefore(held + read, /(?<!Na)Na?$/);
    held = rest;
    for (const piece of chunk.match(/[^\n]+\n?|\n/g) ?? []) {
      if (depth <= Number(inList)) start = line;
      if (
        mayMatter &&
        depth === 0 &&
        piece.startsWith('{') &&
        /\}\r?\n$/.test(piece.slice(-3)) &&
        !mayMatter(piece)
      )
        entries++;
      else tokenizer.writeWithNaN(piece);
      if ((sinceToken += piece.length) > MAX_ROW_BYTES)
        throw refuse(`a value or a gap is over the limit of ${MAX_ROW_BYTES / 1e6} MB`);
      if (piece.endsWith('\n')) line++;
    }
    yield* found.splice(0);
  }
  if (depth > 0) throw refuse('it is cut short', start);
  tokenizer.write(held);
  tokenizer.end();
}

function cutBefore(text: string, ending: RegExp): [string, string] {
  const rest = ending.exec(text.slice(-4))?.[0] ?? '';
  return [text.slice(0, text.length - rest.length), rest];
}

/** The keys in the start of a JSON text, at any depth. */
export function keysIn(start: string): string[] {
  return [...new Set(Array.from(start.matchAll(/[{,]\s*"([^"\\]{1,100})"\s*:/g), ([, key]) => key!))];
}
