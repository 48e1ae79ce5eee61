import { writeFileSync } from 'node:fs';
import { packTexts } from '@threadwise/tables';
import { expect, it } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { addedToken, VOCABULARY, writeLetterTokenizer } from './testing/letter-tokenizer.ts';
import { loadTokenizer } from './tokenizer.ts';

async function encode(text: string, changes: Parameters<typeof writeLetterTokenizer>[1] = {}) {
  const tokenizer = await loadTokenizer(writeLetterTokenizer(scratchFolder(), changes));
  return [...(await tokenizer.encode(packTexts([text]))).tokens];
}

it('reads control tokens and markers in a text as characters', async () => {
  const pieces = (await encode('[SEP]<o>')).map((id) => VOCABULARY[id]);
  expect(pieces).toEqual(['[', 's', '##e', '##p', ']', '<', 'o', '>']);
});

it('keeps the ids of added words that follow special tokens and markers', async () => {
  const size = VOCABULARY.length;
  const added = [
    addedToken(size, '[X]', true),
    addedToken(size + 1, '<o>', false),
    addedToken(size + 2, 'é!', false),
  ];
  const ids = await encode('é!<o>', { config: { vocab_size: size + 3 }, tokenizer: { added_tokens: added } });
  expect(ids).toEqual([size + 2, ...['<', 'o', '>'].map((piece) => VOCABULARY.indexOf(piece))]);
});

it('finds an added word that holds a space', async () => {
  const size = VOCABULARY.length;
  const tokenizer = { added_tokens: [addedToken(size, 'a b', false)] };
  expect(await encode('a b', { config: { vocab_size: size + 1 }, tokenizer })).toEqual([size]);
});

it('keeps a run of spaces whole when the normaliser takes a character out of it', async () => {
  const tokenizer = {
    normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: 'ByteLevel', add_prefix_space: false, trim_offsets: true },
  };
  expect(await encode('a \xad  b', { tokenizer })).toEqual(await encode('a   b', { tokenizer }));
});

it('refuses an id that the encoder has no embedding for', async () => {
  await expect(encode('user', { config: { vocab_size: 10 } })).rejects.toThrow(
    'vocab_size in config.json is 10',
  );
});

it('refuses a tokenizer that cannot keep text apart from its separator', async () => {
  const tokenizer = { normalizer: null, pre_tokenizer: { type: 'WhitespaceSplit' } };
  await expect(encode('a [SEP]', { tokenizer })).rejects.toThrow('reads text as the control token [SEP]');
});

it('refuses a tokenizer without special tokens', async () => {
  await expect(encode('a', { tokenizer: { post_processor: null } })).rejects.toThrow('no special tokens');
});

it('refuses a tokenizer whose separator is not its closing token', async () => {
  const special = (id: string) => ({ SpecialToken: { id, type_id: 0 } });
  const text = (id: string) => ({ Sequence: { id, type_id: 0 } });
  const post_processor = {
    type: 'TemplateProcessing',
    single: [special('open'), text('A'), special('close')],
    pair: [special('open'), text('A'), special('open'), text('B'), special('close')],
    special_tokens: {
      open: { id: 'open', ids: [0], tokens: ['open'] },
      close: { id: 'close', ids: [1], tokens: ['close'] },
    },
  };
  await expect(encode('a', { tokenizer: { post_processor } })).rejects.toThrow(
    'another token than the second',
  );
});

it.each(['{"model": {"voc', '[]', '{"model": {"vocab": 1}}'])('names a damaged file: %s', async (content) => {
  const files = writeLetterTokenizer(scratchFolder());
  writeFileSync(files.tokenizer, content);
  const loading = loadTokenizer(files);
  await expect(loading).rejects.toThrow(`${files.tokenizer} cannot be used: it is damaged`);
  await expect(loading).rejects.toHaveProperty('name', 'UserError');
});
