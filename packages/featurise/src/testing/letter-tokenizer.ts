import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TokenizerFiles } from '@threadwise/contracts';

const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];
const SYMBOLS = Array.from('abcdefghijklmnopqrstuvwxyz0123456789,[]<>/');
export const VOCABULARY = [
  ...SPECIAL,
  ...SYMBOLS,
  ...SYMBOLS.map((symbol) => `##${symbol}`),
  ...['after', 'days', 'hours', 'minutes', 'user'],
];

export function addedToken(id: number, content: string, special: boolean): object {
  return { id, content, special, single_word: false, lstrip: false, rstrip: false, normalized: false };
}

/** Writes a BERT tokenizer with a token for each letter and each word of the prefixes, and 128 positions. */
export function writeLetterTokenizer(
  folder: string,
  changes: { config?: object; tokenizer?: object } = {},
): TokenizerFiles {
  const files = { config: join(folder, 'config.json'), tokenizer: join(folder, 'tokenizer.json') };
  const config = {
    model_type: 'bert',
    vocab_size: VOCABULARY.length,
    hidden_size: 4,
    intermediate_size: 4,
    num_hidden_layers: 1,
    num_attention_heads: 1,
    max_position_embeddings: 128,
  };
  const tokenizer = {
    version: '1.0',
    added_tokens: SPECIAL.map((content, id) => addedToken(id, content, true)),
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 1000,
      vocab: Object.fromEntries(VOCABULARY.map((piece, id) => [piece, id])),
    },
  };
  writeFileSync(files.config, JSON.stringify({ ...config, ...changes.config }));
  writeFileSync(files.tokenizer, JSON.stringify({ ...tokenizer, ...changes.tokenizer }));
  return files;
}
