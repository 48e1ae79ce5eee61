import type { DataSummary } from '@threadwise/contracts';
import { printable } from './output.ts';

/** A line for each table, which says which column became which field. */
export function columnLines({ columns = [] }: DataSummary): string[] {
  return [...new Set(columns.map(({ table }) => table))].map((table) => {
    const pairs = columns
      .filter((read) => read.table === table)
      .map(({ field, column }) => `${JSON.stringify(column)} as ${field}`);
    return printable(`Read from data.${table}: ${pairs.join(', ')}`);
  });
}
