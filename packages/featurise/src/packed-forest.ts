import { type Forest, type Item, ITEMS, type Message, MESSAGES, type Split } from '@threadwise/contracts';
import { type Columns, packTexts, readColumns } from '@threadwise/tables';
import { joinOn } from './join.ts';
import type { ForestFiles } from './split-files.ts';

type MessageColumns = Columns<Omit<Message, 'thread' | 'turns' | 'users'>>;

/** A forest as columns, with no object for a message or an item. A message is known by its row, and null is -1. */
export interface PackedForest {
  messages: Omit<MessageColumns, 'parent'> & { parent: Int32Array };
  items: Omit<Columns<Item>, 'message'> & { message: Int32Array };
}

export function packForest({ messages, items }: Forest): PackedForest {
  const texts = <Row>(rows: Row[], cell: (row: Row) => string) => packTexts(rows.map(cell));
  return link(
    {
      id: texts(messages, ({ id }) => id),
      parent: texts(messages, ({ parent }) => parent ?? ''),
      text: texts(messages, ({ text }) => text),
      depth: Int32Array.from(messages, ({ depth }) => depth),
      localId: Int32Array.from(messages, ({ localId }) => localId ?? -1),
      minutes: Int32Array.from(messages, ({ minutes }) => minutes ?? -1),
      meta: texts(messages, ({ meta }) => meta ?? ''),
    },
    {
      id: texts(items, ({ id }) => id),
      message: texts(items, ({ message }) => message),
      label: texts(items, ({ label }) => label),
    },
  );
}

export async function readPackedForest(files: ForestFiles, split: Split): Promise<PackedForest> {
  return link(
    await readColumns(files.messages[split], MESSAGES, [
      'id',
      'parent',
      'text',
      'depth',
      'localId',
      'minutes',
      'meta',
    ]),
    await readColumns(files.items[split], ITEMS, ['id', 'message', 'label']),
  );
}

/** Each message's initial claim. */
export function rootsOf({ messages: { parent } }: PackedForest): Int32Array {
  const roots = new Int32Array(parent.length);
  parent.forEach((above, row) => (roots[row] = above < 0 ? row : roots[above]!));
  return roots;
}

function link(messages: MessageColumns, items: Columns<Item>): PackedForest {
  const rowsOf = joinOn(messages.id);
  const parent = rowsOf(messages.parent).map((above, row) => (messages.depth[row] === 0 ? -1 : above));
  return { messages: { ...messages, parent }, items: { ...items, message: rowsOf(items.message) } };
}
