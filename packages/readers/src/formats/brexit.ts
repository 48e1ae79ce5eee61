import { basename } from 'node:path';
import { MULTILABEL, UserError } from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import type { Reader } from '../corpus.ts';
import { requireFile } from '../files.ts';
import { labelKey } from '../label-spellings.ts';
import { count, type Repairs } from '../repairs.ts';
import { ALONE, mergeRows } from '../repeated-ids.ts';
import { fixedColumn } from '../table/columns.ts';
import { readTable } from '../table/records.ts';
import { readId, spellsMissing } from '../values.ts';

const MISSPELT = new Map([
  ['hypotheticallity', 'hypotheticality'],
  ['concession/contrarines', 'contrariety'],
]);

/** The Brexit Blog Corpus (Simaki, Paradis, Kerren and colleagues): a row an utterance, with up to five stances. */
export const brexit: Reader<{ table: string }> = {
  settings: [],
  recognises: ({ path, columns }, isFolder) =>
    !isFolder && !columns && /^brexit.blog.corpus/i.test(basename(path)),
  locate: async ({ path }) => ({
    table: await requireFile(path, 'data.path to brexit_blog_corpus.xlsx, or to its first sheet as CSV'),
  }),

  async read({ table: path }, { skipLabels = false }, repairs) {
    const stance = (named: string) => ({ ...fixedColumn(named, false), dispensable: skipLabels });
    const rules = {
      id: fixedColumn('Utterance ID No', true),
      text: fixedColumn('Utterance', true),
      first: stance('Stance category'),
      second: stance('second stance category'),
      third: stance('third'),
      fourth: stance('fourth'),
      fifth: stance('fifth'),
    };
    const remedy = () => 'Keep the columns of the Brexit Blog Corpus, or set data.format: table.';
    const { records } = await readTable(path, { rules, remedy }, repairs);
    if (records.length === 0) throw new UserError(`${path} has a header but no rows. Use the whole corpus.`);

    const rows = records.map(({ place, cells: { id, text, ...stances } }) => {
      if (id === '')
        throw new UserError(`${place}: the Utterance ID No is blank. Give it one, or remove the row.`);
      const names = Object.values(stances).flatMap((cell) =>
        spellsMissing(cell) ? [] : nameOf(cell, repairs),
      );
      const label = names.length === 0 ? null : joinLabel(MULTILABEL, names);
      return { ...ALONE, place, id: readId(id, 'id', place), text, label };
    });
    return { ...mergeRows(path, rows, repairs), labelling: MULTILABEL };
  },
};

/** As Ferreira and Vlachos name the stances: with hyphens for spaces and slashes. */
function nameOf(cell: string, repairs: Repairs): string {
  const written = labelKey(cell);
  if (MISSPELT.has(written)) count(repairs, 'misspelt-label');
  return (MISSPELT.get(written) ?? written).replace(/[ /]+/g, '-');
}
