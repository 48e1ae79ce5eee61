import { type Labelling, UserError } from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import { labelKey, tidyLabel } from '../label-spellings.ts';
import type { DataSource } from '../locate.ts';
import { quote } from '../quote.ts';
import { readId } from '../values.ts';
import { absentColumn, type Columns } from './columns.ts';
import { parseList } from './lists.ts';
import { readTable } from './records.ts';

/** Before the id in a table's `key`, which a spreadsheet then cannot take for a number, a date or a formula. */
export const KEY_PREFIX = 'id:';

export interface Correction {
  place: string;
  /** A class, the members of a set, or a class for each target. */
  names: string[];
  /** The model's, if the table has them. */
  suggested: string[] | null;
}

const COLUMNS: Columns<'key' | 'id' | 'subset' | 'corrected' | 'suggested'> = {
  rules: {
    key: { synonyms: [] },
    id: { synonyms: [], unless: ['key'] },
    subset: { synonyms: [] },
    corrected: { synonyms: [], required: true, list: true },
    suggested: { synonyms: [], list: true },
  },
  remedy: () => 'A table of corrections has the columns key or id, and corrected, as `audit` writes it.',
};

/** By the item's id. A later table overrules an earlier one. */
export async function readCorrections(
  { inputs, settings }: DataSource,
  { task }: Labelling,
): Promise<Map<string, Correction>> {
  const corrections = new Map<string, Correction>();
  const isName = (name: string) =>
    name !== '' && labelKey(name) !== labelKey(String(settings.emptyLabel ?? ''));
  const namesIn = (cell: string) =>
    task === 'single-label'
      ? [tidyLabel(cell)]
      : (parseList(cell)?.members ?? cell.split(settings.labelSeparator ?? /[,;|]/))
          .map(tidyLabel)
          .filter(isName);
  for (const path of inputs.corrections ?? []) {
    const own = new Map<string, string>();
    const { found, records, place, header } = await readTable(path, COLUMNS, new Map());
    if (!found.has('key') && !found.has('id'))
      throw new UserError(absentColumn(place, 'key', header, COLUMNS.remedy('key')));
    for (const { place, cells } of records) {
      if (cells.corrected === '' || ![settings.subset, ''].includes(cells.subset)) continue;
      if (found.has('key') && !cells.key.startsWith(KEY_PREFIX))
        throw new UserError(`${place}: the key ${quote(cells.key)} is not ${KEY_PREFIX} and a message's id.`);
      const id = found.has('key') ? cells.key.slice(KEY_PREFIX.length) : readId(cells.id, 'id', place);
      const names = namesIn(cells.corrected);
      const label = joinLabel({ task, targets: [] }, names.map(labelKey));
      if ((own.get(id) ?? label) !== label)
        throw new UserError(
          `${place}: ${corrections.get(id)!.place} gives ${quote(id)} another label. Keep one.`,
        );
      own.set(id, label);
      corrections.set(id, {
        place,
        names,
        suggested: cells.suggested === '' ? null : namesIn(cells.suggested),
      });
    }
  }
  return corrections;
}
