import { hash } from 'node:crypto';
import type { Forest, Message } from '@threadwise/contracts';
import { wordingOf } from '@threadwise/texts';

export const TRAINED_ON_FILE = 'trained-on.json';

/** One for each item, by which a message is known again under another id. A stock reply is the same only under the same parent. */
export function fingerprintsOf({ messages, items }: Forest): number[] {
  const byId = new Map<string | null, Message>(messages.map((message) => [message.id, message]));
  return items.map(({ message }) => {
    const { text, parent } = byId.get(message)!;
    const wording = wordingOf(text) ?? JSON.stringify([byId.get(parent)?.text ?? '', text]);
    return hash('sha256', wording, 'buffer').readUInt32BE();
  });
}
