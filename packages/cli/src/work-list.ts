import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { replaceText } from '@threadwise/store';
import { display, printable, printResult } from './display.ts';
import { BYTE_ORDER_MARK, csvLine } from './predict/prediction-files.ts';

/** Messages for a person to go through: as JSON Lines, or as a table with an empty column to fill in. */
export interface ListOptions {
  json?: boolean;
  /** A new file, in place of standard output. */
  out?: string;
}

/** Before any long work. The file may hold hours of someone's labelling. */
export function checkOut({ out, json }: ListOptions): void {
  if (out === undefined) return;
  if (existsSync(out)) throw new UserError(`${out} exists, and may hold labels. Give --out a new name.`);
  const ending = json ? '.jsonl' : '.csv';
  if (extname(out).toLowerCase() !== ending) throw new UserError(`End the name of ${out} in ${ending}.`);
}

export async function printList<Entry>(
  entries: readonly Entry[],
  columns: Record<string, (entry: Entry) => string | number | null>,
  { json, out }: ListOptions,
): Promise<void> {
  display.clear();
  const rows = entries.map((entry) => Object.values(columns).map((cell) => cell(entry)));
  const lines = json
    ? entries.map((entry) => JSON.stringify(entry))
    : [Object.keys(columns), ...rows].map(csvLine);
  const text = (json ? '' : BYTE_ORDER_MARK) + lines.map((line) => `${line}\n`).join('');
  if (out !== undefined) await replaceText(out, text);
  else if (process.stdout.isTTY) await printResult(lines.map(printable).join('\n'));
  else process.stdout.write(text);
}
