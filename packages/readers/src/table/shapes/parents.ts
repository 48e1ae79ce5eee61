import { UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { contentId } from '../../formats/made-ids.ts';
import { readId, spellsMissing } from '../../values.ts';
import type { Draft } from '../drafts.ts';
import { chainId } from './contexts.ts';

/** Parents that are not written as their ids. */

/** A nested reply that names no parent answers the row that holds it. Rows without ids get them here, from the top down. */
export function answerHolders(rows: Draft[]): void {
  const copies = new Map<string, number>();
  for (const row of rows) {
    row.parent ??= row.holder?.id ?? null;
    if (row.id !== '') continue;
    const id = chainId(row.parent, row.text);
    const copy = copies.set(id, (copies.get(id) ?? 0) + 1).get(id)!;
    row.id = copy === 1 ? id : `${id}-${copy}`;
  }
}

/** The id of a parent in another chat must not pass for one in this. */
export function moveParents(rows: Draft[]): void {
  for (const row of rows)
    if (!spellsMissing(row.cells.parent_elsewhere ?? ''))
      row.parent &&= `${contentId(row.cells.parent_elsewhere!)}#${row.parent}`;
}

/** With data.idSeparator: the reply chat-7 names chat-5 as 5. */
export function completeParents(rows: Draft[], separator: string): void {
  for (const row of rows) {
    const at = row.id.lastIndexOf(separator);
    if (at >= 0) row.parent &&= row.id.slice(0, at + separator.length) + row.parent;
  }
}

/** Parents name the column parent_key: within their conversation, if its values repeat. */
export function followKeys(rows: Draft[]): void {
  const keyOf = ({ cells, place }: Draft) => readId(cells.parent_key ?? '', 'parent_key', place);
  const repeat = [...groupBy(rows, keyOf)].some(
    ([key, own]) => key !== '' && own.some((row) => row.conversation !== own[0]!.conversation),
  );
  const scoped = (row: Draft, key: string) => `${repeat ? (row.conversation ?? '') : ''}#${key}`;
  const ids = new Map(rows.map((row) => [scoped(row, keyOf(row)), row.id]));
  // The key of one that is absent must not pass for an id.
  for (const row of rows) row.parent &&= ids.get(scoped(row, row.parent)) ?? scoped(row, row.parent);
}

/** With data.blankParent: first. The first is by position, else by time, else as in the file. */
export function answerFirst(rows: Draft[], source: string): void {
  if (rows.every(({ conversation }) => !conversation))
    throw new UserError(
      `${source}: data.blankParent needs each row's conversation. Name it in data.columns.conversation.`,
    );
  const positionOf = ({ cells }: Draft) => Number(cells.position ?? '') || 0;
  for (const [conversation, blanks] of groupBy(
    rows.filter(({ parent }) => parent === null),
    (row) => row.conversation,
  )) {
    if (!conversation) continue;
    const [first] = blanks.toSorted((a, b) => positionOf(a) - positionOf(b) || (a.time ?? 0) - (b.time ?? 0));
    const id = positionOf(first!) > 1 ? `${conversation}#first` : first!.id;
    for (const row of blanks) if (row.id !== id) row.parent = id;
  }
}
