import { visible } from '@threadwise/texts';
import { stringify } from 'csv-stringify/sync';
import type { Table } from '../table.ts';

export function toCsv({ records }: Table, synthetic: boolean): string {
  // CSV has no caption to say it in.
  const labelled = records.map((record, i) => (synthetic ? [...record, i ? 'synthetic' : 'Data'] : record));
  return stringify(
    labelled.map((record) => record.map((datum) => (typeof datum === 'string' ? visible(datum) : datum))),
    // Excel reads UTF-8 only after a byte-order mark.
    { bom: true, quoted_string: true, escape_formulas: true },
  );
}
