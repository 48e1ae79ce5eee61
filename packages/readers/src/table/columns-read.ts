import type { DataSummary } from '@threadwise/contracts';
import { quoteAll } from '../quote.ts';
import type { Table } from './grid.ts';
import { settingOf, WHERE } from './message-columns.ts';

export type ColumnsRead = NonNullable<DataSummary['columns']>;

/** Which column became which field, in the files that the key `table` of `data:` names. */
export function columnsRead(table: string, files: Table<string>[], idle: string[] = []): ColumnsRead {
  const read = files.flatMap(({ found }) =>
    [...found]
      .filter(([field]) => !idle.includes(field) && !field.startsWith(WHERE))
      .flatMap(([field, names]) => names.map((column) => ({ table, field: settingOf(field), column }))),
  );
  return [...new Map(read.map((one) => [`${one.field} ${one.column}`, one])).values()];
}

/** The candidates for a field that has no column, as a sentence to follow another. */
export function unreadColumns(table: Table<string>): string {
  const unread = unreadNames(table);
  return unread.length === 0 ? '' : ` The columns left unread are ${quoteAll(unread)}.`;
}

export function unreadNames({ header, found }: Table<string>): string[] {
  const read = new Set([...found.values()].flat());
  return header.filter((name) => name !== '' && !name.endsWith('.*') && !read.has(name));
}
