import { UserError } from '@threadwise/contracts';
import { quote } from '../../quote.ts';
import { spellsMissing, withoutPointZero } from '../../values.ts';
import { isNested } from '../cell-text.ts';
import { unreadNames } from '../columns-read.ts';
import type { Draft } from '../drafts.ts';
import type { Table } from '../grid.ts';
import type { Field } from '../message-columns.ts';

/** The share of a column's values that must name an earlier message. */
const MOST = 0.9;

/**
 * Refuses to read conversations as chains while a column that is not read names other parents. It looks at a file's
 * first rows, which have been chained in the order of `turns`.
 */
export function refuseHiddenParents(
  table: Table<Field>,
  rows: Draft[],
  turns: ReadonlyMap<Draft, number>,
): void {
  const sample = rows.filter((_, index) => table.records[index]!.unread);
  const valuesOf = (cell: (index: number) => unknown) => sample.map((_, index) => asKey(cell(index)));
  const unread = unreadNames(table).map((name) => ({
    name,
    values: valuesOf((index) => table.records[index]!.unread!(name)),
  }));
  const own = (field: Field) =>
    (table.found.get(field) ?? [])
      .slice(0, 1)
      .map((name) => ({ name, values: valuesOf((index) => sample[index]!.cells[field]) }));
  const placeOf = (row: Draft, value: string) => `${row.cells.conversation ?? ''}\0${value}`;

  for (const key of [...own('id'), ...own('position'), ...unread]) {
    const named = new Map(key.values.map((value, index) => [placeOf(sample[index]!, value), sample[index]!]));
    if (named.size < new Set(sample.map(({ id }) => id)).size) continue;
    for (const { name, values } of unread) {
      const links = sample.flatMap((row, index) =>
        /^(?:0|-1|)$/.test(values[index]!) ? [] : [[row, named.get(placeOf(row, values[index]!))] as const],
      );
      const found = links.filter(([row, parent]) => parent && turns.get(parent)! < turns.get(row)!);
      const differs = found.filter(([row, parent]) => row.parent !== parent!.id);
      if (
        differs.length < 2 ||
        found.length < MOST * links.length ||
        links.some(([row, parent]) => row.id === parent?.id)
      )
        continue;
      const byKey =
        key.name === table.found.get('id')?.[0] ? '' : `, with data.columns.parent_key: ${quote(key.name)}`;
      throw refusal(
        table,
        `${quote(name)} names earlier messages by their ${quote(key.name)}`,
        `${quote(name)}${byKey}`,
      );
    }
  }

  const conversations = new Map(rows.map(({ id, cells }) => [id, cells.conversation]));
  const under = rows.filter(
    ({ cells: { conversation = '' } }) => (conversations.get(conversation) ?? conversation) !== conversation,
  );
  // Small numbers would match by chance.
  if (under.length > rows.length / 4 && under.every(({ cells }) => cells.conversation!.length > 6)) {
    const name = quote(table.found.get('conversation')![0]!);
    throw refusal(table, `${name} holds the ids of messages outside that conversation`, name);
  }
}

function asKey(value: unknown): string {
  const text = isNested(value) ? '' : withoutPointZero(String((value as string | null) ?? '').trim());
  return spellsMissing(text) ? '' : text;
}

function refusal({ file }: Table<Field>, finding: string, setting: string): UserError {
  return new UserError(
    `${file}: no column is recognised as the parents, but ${finding}. If those are the parents, set data.columns.parent_id ` +
      `to ${setting}. If each message answers the one before it, set data.columns.parent_id to false.`,
  );
}
