import type { DataSummary } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { printable } from './display.ts';

/** A line for each table, which says which column became which field. */
export function columnLines({ columns = [] }: DataSummary): string[] {
  return [...groupBy(columns, ({ table }) => table)].map(([table, read]) => {
    const pairs = read.map(({ field, column }) => `${JSON.stringify(column)} as ${field}`);
    return printable(`Read from data.${table}: ${pairs.join(', ')}`);
  });
}
