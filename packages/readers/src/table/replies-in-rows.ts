import { isObject, type PlacedObject } from '../json.ts';
import { holdsReplies, REPLY_LISTS } from '../nested-replies.ts';
import type { Rules } from './columns.ts';
import type { Layout } from './layout.ts';
import { type Fields, keyOfText, objectsAt, pathsToLists } from './object-parts.ts';
import { fold } from './paths-in-cells.ts';

export interface NestedRow extends PlacedObject {
  /** The row that it answers, which has come before it. */
  holder?: NestedRow;
  /** It is some row's holder. */
  holds?: boolean;
  /** It holds replies that are not read. */
  hasUnread?: boolean;
}

/** Unless data.replies names them, they are the lists with a usual name whose members have the message's own key for the text. */
export function repliesOf(
  row: Fields,
  columns: Rules,
  layout: Layout,
): { paths: string[]; hasUnread?: boolean } {
  if (layout.replies === false || !('replies' in layout)) return { paths: [] };
  if (layout.replies !== undefined) return { paths: [layout.replies] };
  if (!holdsReplies(row)) return { paths: [] };
  const own = keyOfText(row, columns);
  const lists = Object.fromEntries(Object.entries(row).filter(([key]) => REPLY_LISTS.includes(fold(key))));
  const paths = own === undefined ? [] : pathsToLists(lists, (member) => own in member);
  return { paths, hasUnread: paths.length === 0 };
}

/** The row, after the messages above it that it holds, and before its replies. */
export function* withReplies(row: NestedRow, columns: Rules, layout: Layout): Generator<NestedRow> {
  const { place, value } = row as { place: string; value: Fields };
  const above = layout.ancestors === undefined ? undefined : value[layout.ancestors];
  if (isObject(above) && !row.holder) {
    row.holder = { place: `${place}, parent`, value: above, holds: true };
    yield* withReplies(row.holder, columns, layout);
  }
  const { paths, hasUnread } = repliesOf(value, columns, layout);
  yield Object.assign(row, { hasUnread, holds: row.holds ?? paths.length > 0 });
  for (const [index, reply] of paths.flatMap((path) => objectsAt(value, path) ?? []).entries())
    yield* withReplies(
      { place: `${place}, reply ${index + 1}`, value: reply.value, holder: row },
      columns,
      layout,
    );
}
