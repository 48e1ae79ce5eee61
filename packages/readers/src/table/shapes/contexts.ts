import { compareText, groupBy } from '@threadwise/lists';
import { mask } from '@threadwise/texts';
import { contentId } from '../../formats/made-ids.ts';
import { ALONE, type Row } from '../../repeated-ids.ts';
import { surelyMissing } from '../../values.ts';
import { parseList } from '../lists.ts';

/** An id from a message's masked text and what it answers. */
export function chainId(above: string | null, text: string): string {
  return contentId(JSON.stringify([above, mask(text)]));
}

/** The earlier texts in a cell, oldest first: one, or a list. */
export function earlierTexts(cell: string): string[] {
  const list = parseList(cell);
  return (list?.quoted ? list.members : [cell]).filter((text) => text !== '' && !surelyMissing(text));
}

/**
 * Gives rows without an id one, and makes messages of the earlier texts that rows carry. Chains share a message
 * where they agree from the start, within a conversation. Equal rows each stay a message, with -2, -3... after the id, unless they `areVotes`. A row that has a
 * parent already, such as its post, keeps it. `all` are `rows` and every other message.
 */
export function chainContexts<R extends Row>(
  rows: R[],
  contextOf: (row: R) => string[],
  all: Row[],
  areVotes = false,
): { added: Row[]; links: [string, string][]; repeated: number } {
  const contexts = new Map<string, { above: string | null; text: string; place: string }>();
  const parents = new Map<Row, string | null>();
  const equals = groupBy(rows, (row) => {
    let above = row.parent;
    for (const text of contextOf(row)) {
      const key = chainId(above ?? row.conversation ?? null, text);
      contexts.set(key, { above, text, place: row.place });
      above = key;
    }
    parents.set(row, above);
    return chainId(above ?? row.conversation ?? null, row.text);
  });
  const writerOf = describeWriters(all, (row) => chainId(parents.get(row) ?? row.parent, row.text));
  // All are sorted before any has its id, which would change its author's description.
  for (const copies of equals.values())
    copies.sort((a, b) => byContent(a, b) || compareText(writerOf(a), writerOf(b)));
  let repeated = 0;
  for (const [key, copies] of equals) {
    const writers = [...groupBy(copies, ({ author, time }) => JSON.stringify([author, time])).values()];
    if (!areVotes && copies[0]!.id === '') repeated += copies.length - writers.length;
    (areVotes ? writers : copies.map((row) => [row])).forEach((own, copy) => {
      for (const row of own) row.id ||= copy === 0 ? key : `${key}-${copy + 1}`;
    });
  }

  const idOf = (key: string | null) => key && (equals.get(key)?.[0]!.id ?? key);
  for (const [row, above] of parents) row.parent = idOf(above);
  const added = [...contexts]
    .filter(([key]) => !equals.has(key))
    .map(([id, { above, text, place }]) => ({
      ...ALONE,
      id,
      parent: idOf(above),
      text,
      place,
      label: null,
      isContext: true,
    }));

  // Where contexts are cut short, one row's text opens the context of another, and must not be met in two splits.
  const byText = added.length > 0 ? groupBy(rows, ({ text }) => text) : undefined;
  const links = added.flatMap(({ id, parent, text }): [string, string][] => {
    const same = parent === null ? byText?.get(text) : undefined;
    return same?.length === 1 && !same[0]!.conversation ? [[id, same[0]!.id]] : [];
  });
  return { added, links, repeated };
}

/**
 * Tells authors apart by all that they wrote, since neither their names nor the order of rows may decide an id.
 * Two whom it cannot tell apart could swap places and change nothing.
 */
function describeWriters(rows: Row[], keyOf: (row: Row) => string): (row: Row) => string {
  const descriptions = new Map<string, string>();
  let written: Map<string | null, Row[]> | undefined;
  const describe = (row: Row) => JSON.stringify([row.id, keyOf(row), row.time, row.split, row.label]);
  return ({ author }) => {
    if (author === null) return '';
    written ??= groupBy(rows, (row) => row.author);
    if (!descriptions.has(author))
      descriptions.set(author, contentId(written.get(author)!.map(describe).sort(compareText).join()));
    return descriptions.get(author)!;
  };
}

function byContent(a: Row, b: Row): number {
  const rest = ({ id, split, label }: Row) => JSON.stringify([id, split, label]);
  return (a.time ?? 0) - (b.time ?? 0) || compareText(rest(a), rest(b));
}
