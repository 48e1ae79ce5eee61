import { once } from 'node:events';
import { visible } from '@threadwise/texts';
import { display, inert } from './display.ts';

/** Writes a result to standard output, no faster than it is read. */
export async function printResult(text: string): Promise<void> {
  display.clear();
  if (!process.stdout.write(`${inert(text)}\n`)) await once(process.stdout, 'drain');
}

/** A user's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return visible(text.replaceAll('\n', '\\n'));
}
