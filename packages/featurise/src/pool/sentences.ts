import { join } from 'node:path';
import { POOL_TEXTS, SENTENCES, type Task, type TokenizerFiles } from '@threadwise/contracts';
import { packSequences, readParquet, writeTokens } from '@threadwise/tables';
import { createRenderer } from '../renderer.ts';

const ALONE = { parent: null, depth: 0, localId: null, minutes: null, turns: null, users: null, meta: null };

/** Writes sentences.arrow: each text of a pool's part as the input SINGLE, for a frozen encoder. */
export const sentences: Task<{ maxTokens: number }, TokenizerFiles & { texts: string }> = async (
  { maxTokens },
  inputs,
  out,
) => {
  const texts = await readParquet(inputs.texts, POOL_TEXTS);
  const messages = texts.map(({ text }, row) => ({ ...ALONE, id: String(row), thread: String(row), text }));
  const items = messages.map(({ id }) => ({ id, message: id, label: '' }));
  const render = await createRenderer(inputs, { input: 'single', control: null, maxTokens });
  const rendered = [...(await render({ messages, items }, 'train'))];
  await writeTokens(join(out, 'sentences.arrow'), SENTENCES, {
    ...packSequences(rendered.map(({ tokens }) => tokens)),
    text: rendered.map(({ text }) => text),
  });
};
