import { UserError } from '@threadwise/contracts';
import { quote } from '../../quote.ts';
import { spellsMissing, withoutPointZero } from '../../values.ts';
import { isNested } from '../cell-text.ts';
import { unreadNames } from '../columns-read.ts';
import type { Draft } from '../drafts.ts';
import type { Table } from '../grid.ts';
import type { Field } from '../message-columns.ts';

/** A column's values and its name. An unread one has values only for a file's first rows. */
interface Column {
  name: string;
  values: string[];
}

/** Refuses to read conversations as chains, in the order of `turns`, while a column that is not read names other parents. */
export function refuseHiddenParents(
  table: Table<Field>,
  rows: Draft[],
  turns: ReadonlyMap<Draft, number>,
): void {
  const sample = table.records.filter(({ unread }) => unread);
  const unread = unreadNames(table).map((name): Column => ({
    name,
    values: sample.map((record) => asKey(record.unread!(name))),
  }));
  const own = (['id', 'position'] as const).flatMap((field) =>
    table.found.has(field) && unread.length > 0
      ? { name: table.found.get(field)![0]!, values: rows.map(({ cells }) => asKey(cells[field])) }
      : [],
  );
  const placeOf = (row: Draft, value: string) => `${row.cells.conversation ?? ''}\0${value}`;

  /** Nine in ten of its values name an earlier message, none its own, and some not the one before. */
  function namesParents({ values }: Column, named: ReadonlyMap<string, Draft>): boolean {
    let [found, missed, differing] = [0, 0, 0];
    for (const [index, value] of values.entries()) {
      if (/^(?:0|-1|)$/.test(value)) continue;
      const [row, parent] = [rows[index]!, named.get(placeOf(rows[index]!, value))];
      if (parent?.id === row.id || missed > 20 + found) return false;
      if (!parent || turns.get(parent)! > turns.get(row)!) missed++;
      else [found, differing] = [found + 1, differing + Number(row.parent !== parent.id)];
    }
    // A flag's 1 names the first turn of every conversation.
    return differing > 1 && found >= 9 * missed && values.some((value) => !/^[01]?$/.test(value));
  }

  for (const key of [...own, ...unread]) {
    const named = new Map(key.values.map((value, index) => [placeOf(rows[index]!, value), rows[index]!]));
    if (named.size < new Set(rows.slice(0, key.values.length).map(({ id }) => id)).size) continue;
    const { name } = unread.find((column) => namesParents(column, named)) ?? {};
    if (name === undefined) continue;
    const byKey =
      key.name === table.found.get('id')?.[0] ? '' : `, with data.columns.parent_key: ${quote(key.name)}`;
    throw refusal(
      table,
      `${quote(name)} names earlier messages by their ${quote(key.name)}`,
      `${quote(name)}${byKey}`,
    );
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
  const text = isNested(value)
    ? ''
    : withoutPointZero(String((value as string | number | null) ?? '').trim());
  return spellsMissing(text) ? '' : text;
}

function refusal({ file }: Table<Field>, finding: string, setting: string): UserError {
  return new UserError(
    `${file}: no column is recognised as the parents, but ${finding}. If those are the parents, set data.columns.parent_id ` +
      `to ${setting}. If each message answers the one before it, set data.columns.parent_id to false.`,
  );
}
