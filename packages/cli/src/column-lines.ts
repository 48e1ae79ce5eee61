import { type DataSummary, SPLITS } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { TOOLS } from '@threadwise/readers';
import { printable } from './display.ts';

/** A line for each table, which says which column became which field. */
export function columnLines({ tools, columns = [], corrected }: DataSummary): string[] {
  const tables = [...groupBy(columns, ({ table }) => table)].map(([table, read]) => {
    const pairs = read.map(({ field, column }) => `${JSON.stringify(column)} as ${field}`);
    return printable(`Read from data.${table}: ${pairs.join(', ')}`);
  });
  const changes = corrected && SPLITS.map((split) => `${corrected[split]} in ${split}`);
  return [
    ...(tools
      ? [
          `Recognised, unless data.tool is false: ${tools.map((tool) => `${tool} (${TOOLS[tool]!.title})`).join('; ')}`,
        ]
      : []),
    ...tables,
    ...(changes ? [`Labels changed by data.corrections: ${changes.join(', ')}`] : []),
  ];
}
