import { UserError } from '@threadwise/contracts';
import { quote } from '../quote.ts';
import { type Cell, readId } from '../values.ts';
import { absentColumn, type Columns } from './columns.ts';
import { readTable } from './records.ts';

/** Before the id in a table's `key`, which a spreadsheet then cannot take for a number, a date or a formula. */
export const KEY_PREFIX = 'id:';

export interface Correction extends Cell {
  /** The model's label, if the table has it. */
  suggested: string;
}

const COLUMNS: Columns<'key' | 'id' | 'corrected' | 'suggested'> = {
  rules: {
    key: { synonyms: [] },
    id: { synonyms: [], unless: ['key'] },
    corrected: { synonyms: [], required: true, list: true },
    suggested: { synonyms: [], list: true },
  },
  remedy: () => 'A table of corrections has the columns key or id, and corrected, as `audit` writes it.',
};

/** By the item's id. Of several for one item, the last counts. */
export async function readCorrections(paths: readonly string[]): Promise<Map<string, Correction>> {
  const corrections = new Map<string, Correction>();
  for (const path of paths) {
    const { found, records, place, header } = await readTable(path, COLUMNS, new Map());
    if (!found.has('key') && !found.has('id'))
      throw new UserError(absentColumn(place, 'key', header, COLUMNS.remedy('key')));
    for (const { place, cells } of records.filter(({ cells }) => cells.corrected !== '')) {
      if (found.has('key') && !cells.key.startsWith(KEY_PREFIX))
        throw new UserError(`${place}: the key ${quote(cells.key)} is not ${KEY_PREFIX} and a message's id.`);
      const id = found.has('key') ? cells.key.slice(KEY_PREFIX.length) : readId(cells.id, 'id', place);
      corrections.set(id, { place, value: cells.corrected, suggested: cells.suggested });
    }
  }
  return corrections;
}
