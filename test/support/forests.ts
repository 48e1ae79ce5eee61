import type { Forest, Message } from '@threadwise/contracts';

/** A message of a test. It is an item if it has a label. */
export interface Row {
  id: string;
  parent?: string | undefined;
  text: string;
  label?: string | undefined;
  localId?: number | null;
  minutes?: number | null;
}

/** Parents must come before their replies. */
export function forestOf(rows: readonly Row[]): Forest {
  const messages = new Map<string, Message>();
  for (const { id, parent, text, localId = 0, minutes = 0 } of rows) {
    const above = parent === undefined ? undefined : messages.get(parent)!;
    const place = { parent: parent ?? null, thread: above?.thread ?? id, depth: above ? above.depth + 1 : 0 };
    messages.set(id, { id, ...place, text, localId, minutes, turns: null, users: null, meta: null });
  }
  return {
    messages: [...messages.values()],
    items: rows.flatMap(({ id, label }) => (label === undefined ? [] : [{ id, message: id, label }])),
  };
}
