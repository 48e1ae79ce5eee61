import { basename } from 'node:path';
import { type Labelling, UserError } from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import { groupBy } from '@threadwise/lists';
import { mask } from '@threadwise/texts';
import type { Post, Reader } from '../corpus.ts';
import { requireFile } from '../files.ts';
import { labelKey, tidyLabel } from '../label-spellings.ts';
import { quote } from '../quote.ts';
import { ALONE } from '../repeated-ids.ts';
import { fixedColumn } from '../table/columns.ts';
import { readTable } from '../table/records.ts';
import { readSplit } from '../values.ts';
import { contentId, nameItems } from './made-ids.ts';
import { chooseSubset } from './subsets.ts';
import { unescapeHtml } from './tweet.ts';

const STANCES = ['FAVOR', 'AGAINST', 'NONE'];

/** The election tweets of Sobhani, Inkpen and Zhu (2017): stances towards two targets, and a task for each pair. */
export const etc: Reader<{ table: string }> = {
  settings: ['subset'],
  recognises: ({ path, columns }, isFolder) =>
    !isFolder && !columns && /^all_data_tweet_text/i.test(basename(path)),
  locate: async ({ path }) => ({
    table: await requireFile(path, 'data.path to all_data_tweet_text.csv, the election tweets'),
  }),

  async read({ table: path }, { subset, skipLabels = false }, repairs) {
    const rules = {
      text: fixedColumn('Tweet', true),
      target1: fixedColumn('Target 1', true),
      target2: fixedColumn('Target 2', true),
      stance1: fixedColumn('Stance 1', !skipLabels),
      stance2: fixedColumn('Stance 2', !skipLabels),
      split: fixedColumn('Test/Train/Dev', false),
    };
    const remedy = () => 'Keep the columns of all_data_tweet_text.csv, or set data.format: table.';
    const records = (await readTable(path, { rules, remedy }, repairs)).records.map(({ place, cells }) => {
      const targets = [cells.target1, cells.target2].map(tidyLabel);
      if (targets.includes(''))
        throw new UserError(`${place}: a target is blank. Name both, or remove the row.`);
      return { ...cells, place, targets };
    });
    const pairs = groupBy(records, ({ targets }) => targets.map(initials).join('_'));
    const rows = chooseSubset(path, pairs, subset);

    const labelling: Labelling = { task: 'multi-target', targets: rows[0]!.targets };
    const posts = new Map<string, Post>();
    const items = rows.flatMap(({ place, targets, stance1, stance2, ...row }) => {
      const other = targets.findIndex((name, i) => labelKey(name) !== labelKey(labelling.targets[i]!));
      if (other >= 0) {
        throw new UserError(
          `${place}: the target ${quote(targets[other]!)} has the initials of ${quote(labelling.targets[other]!)}. Spell them alike, or rename one.`,
        );
      }
      const text = mask(unescapeHtml(row.text));
      const id = contentId(text);
      posts.set(id, { ...ALONE, id, text });
      if (stance1 === '' && stance2 === '') return [];
      const label = joinLabel(labelling, [readStance(stance1, place), readStance(stance2, place)]);
      return [{ message: id, label, split: readSplit(row.split, place) }];
    });
    return { source: path, posts: [...posts.values()], items: nameItems(items), labelling };
  },
};

function initials(name: string): string {
  return name.replace(/(\S)\S* ?/gu, '$1').toUpperCase();
}

function readStance(cell: string, place: string): string {
  const stance = STANCES.find((name) => labelKey(name) === labelKey(cell));
  if (stance) return stance;
  throw new UserError(
    `${place}: ${quote(cell)} is not a stance. Write ${STANCES.join(', ')} for both targets.`,
  );
}
