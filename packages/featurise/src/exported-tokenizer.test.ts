import { encoderConfigSchema, MARKERS } from '@threadwise/contracts';
import { Tokenizer } from 'tokenizers';
import { expect, test } from 'vitest';
import { exportedTokenizer } from './exported-tokenizer.ts';

const FLAGS = { special: true, single_word: false, lstrip: false, rstrip: false, normalized: false };
const FILE = {
  added_tokens: [{ id: 0, content: '[PAD]', ...FLAGS }],
  truncation: { max_length: 2, stride: 0, strategy: 'LongestFirst', direction: 'Right' },
  model: { type: 'WordLevel', unk_token: 'a', vocab: { '[PAD]': 0, a: 1 } },
};
const SIZES = { hidden_size: 2, intermediate_size: 2, num_hidden_layers: 1, num_attention_heads: 1 };

test.each([2, 5])('the markers follow a embedding matrix of %i rows, and nothing is cut', async (rows) => {
  const config = { ...SIZES, model_type: 'bert', vocab_size: rows, max_position_embeddings: 8 };
  const exported = exportedTokenizer(JSON.stringify(FILE), encoderConfigSchema.parse(config));
  const encoding = await Tokenizer.fromString(JSON.stringify(exported.tokenizer)).encode(
    `a${MARKERS.join('')}`,
  );
  expect(encoding.getIds()).toEqual([1, rows, rows + 1, rows + 2, rows + 3]);
  expect(exported.config).toMatchObject({ pad_token: '[PAD]', model_max_length: 8 });
});
