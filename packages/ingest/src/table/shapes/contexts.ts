import { compareText } from '@threadwise/contracts';
import { groupBy } from '../../grouping.ts';
import { mask } from '../../mask.ts';
import { contentId } from '../../readers/made-ids.ts';
import type { Row } from '../../repeated-ids.ts';
import { surelyMissing } from '../../values.ts';
import type { Draft } from '../drafts.ts';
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
 * where they agree from the start. Equal rows each stay a message, with -2, -3... after the id. A row that has a
 * parent already, such as its post, keeps it.
 */
export function chainContexts(
  rows: Draft[],
  contextOf: (row: Draft) => string[],
): { added: Row[]; links: [string, string][] } {
  const contexts = new Map<string, { above: string | null; text: string; place: string }>();
  const parents = new Map<Draft, string | null>();
  const equals = groupBy(rows, (row) => {
    let above = row.parent;
    for (const text of contextOf(row)) {
      const key = chainId(above, text);
      contexts.set(key, { above, text, place: row.place });
      above = key;
    }
    parents.set(row, above);
    return chainId(above, row.text);
  });
  for (const [key, copies] of equals) {
    copies.sort(byContent).forEach((row, copy) => (row.id ||= copy === 0 ? key : `${key}-${copy + 1}`));
  }

  const idOf = (key: string | null) => key && (equals.get(key)?.[0]!.id ?? key);
  for (const [row, above] of parents) row.parent = idOf(above);
  const added = [...contexts]
    .filter(([key]) => !equals.has(key))
    .map(([id, { above, text, place }]) => {
      return { id, parent: idOf(above), text, place, author: null, time: null, label: null, split: null };
    });

  // Where contexts are cut short, one row's text opens the context of another, and must not be met in two splits.
  const byText = added.length > 0 ? groupBy(rows, ({ text }) => text) : undefined;
  const links = added.flatMap(({ id, parent, text }): [string, string][] => {
    const same = parent === null ? byText?.get(text) : undefined;
    return same?.length === 1 ? [[id, same[0]!.id]] : [];
  });
  return { added, links };
}

function byContent(a: Row, b: Row): number {
  const rest = ({ id, split, label }: Row) => JSON.stringify([id, split, label]);
  return (a.time ?? 0) - (b.time ?? 0) || compareText(rest(a), rest(b));
}
