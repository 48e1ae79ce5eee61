import { extname } from 'node:path';
import { UserError } from '@threadwise/contracts';
import type { KeyName, Prediction, Skipped } from '@threadwise/inference';
import { writeChunks } from '@threadwise/store';
import { writeParquet } from '@threadwise/tables';
import { stringify } from 'csv-stringify/sync';

/** A table has the `keys`, label, a probability for each of `labels`, 1 or 0 for each of `flags`, and then perhaps the text. */
interface Columns {
  keys: readonly KeyName[];
  labels: readonly string[];
  flags?: readonly string[];
  text: boolean;
}

type Cell = string | number | null;
type Predictions = AsyncIterable<Prediction>;
type Writer = (path: string, columns: Columns, predictions: Predictions) => Promise<void>;

const NUMBER = /^[-+]?\d+(\.\d+)?$/;
/** Excel reads UTF-8 only after it. */
export const BYTE_ORDER_MARK = '\uFEFF';

const KEY_TYPES = { id: 'text', file: 'text?', row: 'integer?' };

const WRITERS = new Map<string, Writer>([
  ['.csv', (path, columns, predictions) => writeLines(path, csvLines(columns, predictions), BYTE_ORDER_MARK)],
  ['.jsonl', (path, _, predictions) => writeLines(path, jsonLines(predictions))],
  ['.parquet', writeTable],
]);

export function writerFor(path: string): Writer {
  const writer = WRITERS.get(extname(path).toLowerCase());
  if (writer) return writer;
  throw new UserError(`${path} names no format. End it in one of: ${[...WRITERS.keys()].join(', ')}.`);
}

export async function* jsonLines(predictions: Predictions): AsyncIterable<string> {
  for await (const prediction of predictions) yield JSON.stringify(prediction);
}

export async function* csvLines(columns: Columns, predictions: Predictions): AsyncIterable<string> {
  yield csvLine(Object.keys(typesOf(columns)));
  for await (const row of rowsOf(columns, predictions)) yield csvLine(Object.values(row));
}

export function writeSkipped(
  path: string,
  keys: Columns['keys'],
  skipped: readonly Skipped[],
): Promise<void> {
  const names = [...keys, 'reason'] as const;
  const records = [names, ...skipped.map((entry) => names.map((name) => entry[name] ?? null))];
  return writeLines(path, records.map(csvLine), BYTE_ORDER_MARK);
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. A label such as -1 is no formula. */
export function csvLine(cells: readonly Cell[]): string {
  return stringify([cells], {
    eof: false,
    quoted_match: /[\r\n;\t]/,
    cast: { string: (value) => ({ value, escape_formulas: !NUMBER.test(value) }) },
  });
}

function writeLines(path: string, lines: AsyncIterable<string> | string[], start = ''): Promise<void> {
  async function* chunks() {
    yield start;
    for await (const line of lines) yield `${line}\n`;
  }
  return writeChunks(path, chunks());
}

function writeTable(path: string, columns: Columns, predictions: Predictions): Promise<void> {
  const table = { kind: 'new-predictions', version: 1, columns: typesOf(columns) };
  return writeParquet<object>(path, table, rowsOf(columns, predictions));
}

function typesOf({ keys, labels, flags = [], text }: Columns) {
  const key = Object.fromEntries(keys.map((name) => [name, KEY_TYPES[name]]));
  const probabilities = Object.fromEntries(labels.map((name) => [`p_${name}`, 'number'] as const));
  const flagged = Object.fromEntries(flags.map((name) => [`flag_${name}`, 'integer'] as const));
  return { ...key, label: 'text', ...probabilities, ...flagged, ...(text && { text: 'text' }) };
}

async function* rowsOf(
  { keys, labels, flags = [] }: Columns,
  predictions: Predictions,
): AsyncIterable<Record<string, Cell>> {
  for await (const prediction of predictions) {
    const { label, probabilities, text } = prediction;
    const key = Object.fromEntries(keys.map((name) => [name, prediction[name] ?? null]));
    const numbers = Object.fromEntries(labels.map((name) => [`p_${name}`, probabilities[name]!]));
    const flagged = Object.fromEntries(
      flags.map((name) => [`flag_${name}`, Number(prediction.flags!.includes(name))]),
    );
    yield { ...key, label, ...numbers, ...flagged, ...(text !== undefined && { text }) };
  }
}
