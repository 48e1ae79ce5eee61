import { once } from 'node:events';
import { display } from './display.ts';

/** Writes a result to standard output, no faster than it is read. */
export async function printResult(text: string): Promise<void> {
  display.clear();
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}

/** A user's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
