import { type Split, UserError } from '@threadwise/contracts';
import { quote } from './quote.ts';

/** One cell of a column. */
export interface Cell {
  /** The file and the row, for errors. */
  place: string;
  value: string;
}

export const MAX_TEXT_LENGTH = 1_000_000;
export const MAX_VALUE_LENGTH = 1000;
/** Of a row of CSV, with the cells that are not read, and of one value in JSON. */
export const MAX_ROW_BYTES = 20_000_000;

const SPLIT_NAMES: [Split, RegExp][] = [
  ['train', /^train(?:ing)?$/i],
  ['validation', /^(?:val|valid|validation|dev|development)$/i],
  ['test', /^test(?:ing)?$/i],
];

export function checkLength(value: string, limit: number, name: string, place: string): string {
  if (value.length <= limit) return value;
  throw new UserError(
    `${place}: the ${name} has ${value.length} characters, over the limit of ${limit}. Shorten or remove it.`,
  );
}

/** How R, pandas, databases and spreadsheets write a missing value. */
export function spellsMissing(value: string): boolean {
  return /^(?:|null|none|nil|na|n\/a|#n\/a|<na>|nan|nat|\\n|-)$/i.test(value);
}

/** The spellings of a missing value that nobody gives a class or writes as a message. */
export function surelyMissing(value: string): boolean {
  return /^(?:NULL|NaN|nan|\\N|#N\/A|<NA>)$/.test(value);
}

/** pandas writes the whole numbers of a column with blanks as 12.0. Three zeros may be a thousand. */
export function withoutPointZero(value: string): string {
  return /^(-?\d+)[.,](?!000$)0+$/.exec(value)?.[1] ?? value;
}

/** An id without the marks of having been a floating-point number, unless that has cost it digits. */
export function readId(written: string, name: string, place: string): string {
  const id = withoutPointZero(written);
  const scientific = /^\d(?:[.,]\d+e\+?|e\+)\d+$/i.test(id);
  if (!scientific && (id === written || Number.isSafeInteger(Number(id)))) return id;
  throw new UserError(
    `${place}: the ${name} ${quote(written)} was rounded when it was stored as a number, so its digits are lost. ` +
      'Export the data again with this column as text.',
  );
}

export function knownAuthor(name: string): string | null {
  // Case matters here, as programs write these one way: Nat and Nan are names.
  const missing = /^(?:|NULL|null|None|nil|NA|N\/A|n\/a|#N\/A|<NA>|NaN|nan|\\N|-)$/.test(name);
  const unknown = missing || /^\[?(?:deleted|removed|unknown|anonymous)\]?$/i.test(name);
  return unknown ? null : name.normalize('NFC');
}

export function splitNamed(name: string): Split | undefined {
  return SPLIT_NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

/** The keys of `data:` that name a table's columns. */
export type ColumnsKey = 'columns' | 'postColumns' | 'labelColumns';

/** A format that is no table has no `key`: setting data.columns would stop it from being recognised. */
export function readSplit(name: string, place: string, key?: ColumnsKey): Split | null {
  if (spellsMissing(name)) return null;
  const split = splitNamed(name);
  if (split) return split;
  throw new UserError(
    `${place}: ${quote(name)} is not a split. Write train, validation or test; if the field holds something else, ` +
      `rename it${key ? ` or set data.${key}.split to false` : ''}.`,
  );
}

export function isOn(flag: string): boolean {
  return /^(?:1|true|t|yes|y|x)$/i.test(flag);
}

export function isFlag(value: string): boolean {
  return isOn(value) || /^(?:0|false|f|no|n|)$/i.test(value);
}
