import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encoderConfigSchema, type EncoderFiles } from '@threadwise/contracts';
import { randomEncoder, writeSafetensors } from '@threadwise/models';
import { VOCABULARY } from '@threadwise/synthetic';

const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'];
const PREFIX_WORDS = 'after days hours minutes user httpurl 0th 1st 2nd 3rd 4th 5th'.split(' ');
const NUMBERS = Array.from({ length: 60 }, (_, n) => String(n));
const CHARACTERS = Array.from('abcdefghijklmnopqrstuvwxyz0123456789.,@!?');
const PIECES = [
  ...new Set([
    ...SPECIAL,
    ...VOCABULARY,
    ...PREFIX_WORDS,
    ...NUMBERS,
    ...CHARACTERS.flatMap((character) => [character, `##${character}`]),
  ]),
];

const CONFIG = {
  model_type: 'bert',
  vocab_size: PIECES.length,
  hidden_size: 32,
  intermediate_size: 64,
  num_hidden_layers: 2,
  num_attention_heads: 2,
  max_position_embeddings: 128,
};

const TOKENIZER = {
  version: '1.0',
  added_tokens: SPECIAL.map((content, id) => ({
    id,
    content,
    special: true,
    single_word: false,
    lstrip: false,
    rstrip: false,
    normalized: false,
  })),
  normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: true },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
  decoder: { type: 'WordPiece', prefix: '##', cleanup: true },
  model: {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    max_input_chars_per_word: 100,
    vocab: Object.fromEntries(PIECES.map((piece, id) => [piece, id])),
  },
};

/** An untrained two-layer BERT that has a token for each word of the synthetic debates and of the prefixes. */
export async function writeTinyEncoder(folder: string, { seed = 0, shape = {} } = {}): Promise<EncoderFiles> {
  const config = { ...CONFIG, ...shape };
  const files = {
    config: join(folder, 'config.json'),
    tokenizer: join(folder, 'tokenizer.json'),
    weights: join(folder, 'model.safetensors'),
  };
  await mkdir(folder, { recursive: true });
  await writeFile(files.config, JSON.stringify(config));
  await writeFile(files.tokenizer, JSON.stringify(TOKENIZER));
  await writeSafetensors(files.weights, randomEncoder(encoderConfigSchema.parse(config), seed));
  return files;
}
