import { hash } from 'node:crypto';
import { SPLITS } from '@threadwise/contracts';
import { compareText, groupBy } from '@threadwise/lists';
import type { GivenItem } from '../corpus.ts';

const idBytes = /* @__PURE__ */ Buffer.alloc(8);

/** An id for what has none. `content` must be masked, or the id could confirm a guess at a name. */
export function contentId(content: string): string {
  // A slice of the whole digest's text would keep all of it, and be slow to compare.
  idBytes.write(hash('sha256', content, 'binary'), 'binary');
  return idBytes.toString('hex');
}

/** An item has the id of its message; further rows with the same message add -2, -3 and so on. */
export function nameItems(rows: Omit<GivenItem, 'id'>[]): GivenItem[] {
  return [...groupBy(rows, ({ message }) => message)].flatMap(([message, copies]) =>
    copies
      .sort((a, b) => SPLITS.indexOf(a.split!) - SPLITS.indexOf(b.split!) || compareText(a.label, b.label))
      .map((copy, index) => ({ ...copy, id: index === 0 ? message : `${message}-${index + 1}` })),
  );
}
