import { type EncoderConfig, MARKERS, maxPositions, paddingId } from '@threadwise/contracts';

interface AddedToken {
  id: number;
  content: string;
}

interface TokenizerFile {
  added_tokens?: AddedToken[];
  model: { vocab: object };
}

const SPECIAL = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };

/**
 * The contents of tokenizer.json and tokenizer_config.json with which transformers reads a rendered input as the
 * model does: the markers are tokens, and nothing is padded or cut unasked.
 */
export function exportedTokenizer(
  json: string,
  config: EncoderConfig,
): { tokenizer: object; config: object } {
  const file = JSON.parse(json) as TokenizerFile;
  const { added_tokens: added = [], model } = file;
  const size = added.reduce((most, { id }) => Math.max(most, id + 1), Object.keys(model.vocab).length);
  // The library numbers added tokens in a row, so rows of the embedding matrix that no token has need stand-ins.
  const unused = Array.from({ length: config.vocab_size - size }, (_, i) => `<unused-${size + i}>`);
  const tokens = [...unused, ...MARKERS].map((content, i) => ({ id: size + i, content, ...SPECIAL }));
  return {
    tokenizer: { ...file, added_tokens: [...added, ...tokens], padding: null, truncation: null },
    config: {
      tokenizer_class: 'PreTrainedTokenizerFast',
      pad_token: added.find(({ id }) => id === paddingId(config))?.content,
      model_max_length: maxPositions(config),
      model_input_names: ['input_ids', 'attention_mask'],
    },
  };
}
