import { type Forest, type Input, layoutOf, type Message, readsOf } from '@threadwise/contracts';
import { createRenderer, packForest, structureRows } from '@threadwise/featurise';
import { codePoints } from '@threadwise/tables';
import type { SavedModel } from './saved-model.ts';

/** Makes what a model reads of each item, as the pipeline's featurise stage did. */
export async function createRowMaker({ description: { kind, rendering }, tokenizer }: SavedModel) {
  const render = rendering && (await createRenderer(tokenizer!, { ...rendering, control: null }));
  return async (forest: Forest): Promise<Int32Array[]> => {
    if (render)
      return Array.from(await render(withReadTexts(forest, rendering.input), 'test'), ({ tokens }) => tokens);
    return readsOf(kind) === 'structure'
      ? structureRows(packForest(forest), 'test', null)
      : textsOf(forest).map(codePoints);
  };
}

/** Blanks the texts that the input of no item shows, so that a long chain is not tokenised for its last two. */
export function withReadTexts({ messages, items }: Forest, input: Input): Forest {
  const { claims, initial } = layoutOf(input);
  /** How many claims are read from each message back. A parent comes before its replies. */
  const left = new Map<string | null, number>(items.map(({ message }) => [message, claims]));
  for (const { id, parent } of messages.toReversed())
    left.set(parent, Math.max(left.get(parent) ?? 0, (left.get(id) ?? 0) - 1));
  const isRead = ({ id, depth }: Message) => (left.get(id) ?? 0) > 0 || (initial && depth === 0);
  return {
    items,
    messages: messages.map((message) => (isRead(message) ? message : { ...message, text: '' })),
  };
}

export function textsOf({ messages, items }: Forest): string[] {
  const texts = new Map(messages.map(({ id, text }) => [id, text]));
  return items.map(({ message }) => texts.get(message)!);
}
