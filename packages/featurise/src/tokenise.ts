import { join } from 'node:path';
import {
  MESSAGE_TOKENS,
  MESSAGES,
  type Split,
  SPLITS,
  type Task,
  type TokenizerFiles,
} from '@threadwise/contracts';
import { readColumns, writeTokens } from '@threadwise/tables';
import { loadTokenizer } from './tokenizer.ts';

export interface TokeniseInputs extends TokenizerFiles {
  messages: Record<Split, string>;
}

/** Writes tokens.<split>.arrow: each message's text as token ids, once for all inputs. */
export const tokenise: Task<object, TokeniseInputs> = async (_settings, inputs, out) => {
  const tokenizer = await loadTokenizer(inputs);
  for (const split of SPLITS) {
    const { id, text } = await readColumns(inputs.messages[split], MESSAGES, ['id', 'text']);
    await writeTokens(join(out, `tokens.${split}.arrow`), MESSAGE_TOKENS, {
      ...(await tokenizer.encode(text)),
      id,
    });
  }
};
