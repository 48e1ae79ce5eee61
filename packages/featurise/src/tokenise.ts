import { join } from 'node:path';
import {
  MESSAGE_TOKENS,
  MESSAGES,
  packSequences,
  readParquet,
  type Split,
  SPLITS,
  type Task,
  type TokenizerFiles,
  writeTokens,
} from '@threadwise/contracts';
import { loadTokenizer } from './tokenizer.ts';

export type TokeniseSettings = Record<string, never>;

export interface TokeniseInputs extends TokenizerFiles {
  messages: Record<Split, string>;
}

/** Writes tokens.<split>.arrow: each message's text as token ids, once for all inputs. */
export const tokenise: Task<TokeniseSettings, TokeniseInputs> = async (_settings, inputs, out) => {
  const tokenizer = await loadTokenizer(inputs);
  for (const split of SPLITS) {
    const messages = await readParquet(inputs.messages[split], MESSAGES);
    const sequences = await tokenizer.encode(messages.map((message) => message.text));
    await writeTokens(join(out, `tokens.${split}.arrow`), MESSAGE_TOKENS, {
      ...packSequences(sequences),
      id: messages.map((message) => message.id),
    });
  }
};
