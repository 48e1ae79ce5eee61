import type { DataSettings } from '@threadwise/contracts';

export const LAYOUT_KEYS = [
  'sheet',
  'headerRow',
  'delimiter',
  'quoting',
  'rows',
  'replies',
  'ancestors',
] as const;

/** What settles a file where the rules do not. It has a key, set or not, for each setting that applies to the file. */
export type Layout = Pick<DataSettings, (typeof LAYOUT_KEYS)[number]>;

/** The edit that mends the file, after the setting that reads it as it is, if that applies. */
export function remedyFor(layout: Layout, key: keyof Layout, values: string, edit: string): string {
  return key in layout ? `Set data.${key} to ${values}, or ${edit}.` : `To mend the file, ${edit}.`;
}

/** A row has the fields of the object that holds it under this key. */
export const OUTER = 'outer';
/** The column that tells apart the objects that are conversations. */
export const OUTER_CONVERSATION = `${OUTER}.conversation`;
