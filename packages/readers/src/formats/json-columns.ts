import { UserError } from '@threadwise/contracts';
import { textChunks } from '../files.ts';
import { isObject } from '../json.ts';
import { MAX_ROW_BYTES } from '../values.ts';

const BATCH_LENGTH = 1 << 16;
const PLAIN_TEXT = /[^"\\]*/y;

/**
 * Parses a JSON object of long lists, which may be longer than a string can be. The lists are cut between their
 * entries and parsed in batches, at the speed of JSON.parse. What remains is an outline of the file, in which each
 * list holds the numbers of its batches.
 */
export async function readJsonColumns(path: string, expected: string): Promise<unknown> {
  const batches: unknown[][] = [];
  let [outline, pending] = ['', ''];
  let [depth, position] = [0, 0];
  let [inString, escaped, inColumn] = [false, false, false];

  /** `shift` turns a position in `json` into one in the file. */
  function parse(json: string, shift: number | null): unknown {
    try {
      return JSON.parse(json);
    } catch (error) {
      const cause = (error as Error).message.replace(/ at position (\d+).*/, (_, at: string) =>
        shift === null ? '' : ` at position ${Number(at) + shift}`,
      );
      throw new UserError(`${path} is not JSON (${cause}). It should hold ${expected}.`);
    }
  }

  function scan(chunk: string): void {
    let from = 0;
    const takeBefore = (end: number) => {
      const text = pending + chunk.slice(from, end);
      [pending, from] = ['', end + 1];
      return text;
    };
    for (let i = 0; i < chunk.length; i++) {
      const character = chunk[i]!;
      if (escaped) escaped = false;
      else if (character === '"') inString = !inString;
      else if (inString && character === '\\') escaped = true;
      else if (inString) i = endOfPlainText(chunk, i) - 1;
      else if (character === '[' || character === '{') {
        if (++depth === 2 && (inColumn = character === '[')) outline += takeBefore(i) + character;
      } else {
        const closes = character === ']' || character === '}';
        const due = character === ',' && pending.length + i - from > BATCH_LENGTH;
        if (inColumn && depth === 2 && (closes || due)) {
          const entries = takeBefore(i);
          const batch = parse(`[${entries}]`, position + i - entries.length - 1) as unknown[];
          outline += `${batches.push(batch) - 1}${character}`;
        }
        if (closes) depth--;
      }
    }
    pending += chunk.slice(from);
    position += chunk.length;
    if (pending.length > MAX_ROW_BYTES) {
      throw new UserError(
        `${path} has a value over the limit of ${MAX_ROW_BYTES / 1e6} MB. It should hold ${expected}.`,
      );
    }
  }

  for await (const chunk of textChunks(path)) scan(chunk);
  const file = parse(outline + pending, null);
  if (!isObject(file)) return file;
  return Object.fromEntries(
    Object.entries(file).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.flatMap((batch: number) => batches[batch]) : value,
    ]),
  );
}

function endOfPlainText(chunk: string, start: number): number {
  PLAIN_TEXT.lastIndex = start;
  PLAIN_TEXT.test(chunk);
  return PLAIN_TEXT.lastIndex;
}
