import type { Message } from '@threadwise/contracts';

/** The earlier messages that a row shows. */
const MOST_CONTEXT = 5;

/** Texts are as masked for the model. */
export interface InContext {
  text: string;
  /** The messages before it in its chain, oldest first: at most five. */
  context: string[];
}

export function inContext(target: Message, messages: ReadonlyMap<string | null, Message>): InContext {
  const context: string[] = [];
  let above = messages.get(target.parent);
  for (; above && context.length < MOST_CONTEXT; above = messages.get(above.parent))
    context.unshift(above.text);
  return { text: target.text, context };
}
