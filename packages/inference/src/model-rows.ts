import { type Forest, readsOf } from '@threadwise/contracts';
import { createRenderer, packForest, structureRows } from '@threadwise/featurise';
import { codePoints } from '@threadwise/tables';
import type { SavedModel } from './saved-model.ts';

/** Makes what a model reads of each item, as the pipeline's featurise stage did. */
export async function createRowMaker({ description: { kind, rendering }, tokenizer }: SavedModel) {
  const render = rendering && (await createRenderer(tokenizer!, { ...rendering, control: null }));
  return async (forest: Forest): Promise<Int32Array[]> => {
    if (render) return Array.from(await render(forest, 'test'), ({ tokens }) => tokens);
    return readsOf(kind) === 'structure'
      ? structureRows(packForest(forest), 'test', null)
      : textsOf(forest).map(codePoints);
  };
}

export function textsOf({ messages, items }: Forest): string[] {
  const texts = new Map(messages.map(({ id, text }) => [id, text]));
  return items.map(({ message }) => texts.get(message)!);
}
