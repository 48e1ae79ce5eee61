import { hash } from 'node:crypto';
import type { Forest, Message } from '@threadwise/contracts';
import { isStockReply, textKey } from '@threadwise/texts';

export const TRAINED_ON_FILE = 'trained-on.json';

/** One for each item, by which a message is known again under another id. A stock reply is the same only under the same parent. */
export function fingerprintsOf({ messages, items }: Forest): number[] {
  const byId = new Map<string | null, Message>(messages.map((message) => [message.id, message]));
  return items.map(({ message }) => {
    const { text, parent } = byId.get(message)!;
    const texts = isStockReply(text) ? [byId.get(parent)?.text ?? '', text] : [text];
    return hash('sha256', JSON.stringify(texts.map((one) => textKey(one) ?? one)), 'buffer').readUInt32BE();
  });
}
