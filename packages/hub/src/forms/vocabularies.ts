/** Makes a tokenizer.json, as transformers would, from the files that tokenizers were saved as before it. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { UserError } from '@threadwise/contracts';
import * as z from 'zod';

const token = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const settingsSchema = z.object({
  model_type: z.string(),
  tokenizer_class: z.string().nullish(),
  do_lower_case: z.boolean().nullish(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().nullish(),
  add_prefix_space: z.boolean().nullish(),
  cls_token: token.nullish(),
  sep_token: token.nullish(),
  pad_token: token.nullish(),
  unk_token: token.nullish(),
  mask_token: token.nullish(),
  additional_special_tokens: z.array(token).nullish(),
  added_tokens_decoder: z
    .record(z.string(), z.object({ content: z.string(), special: z.boolean().optional() }))
    .nullish(),
});
type Settings = z.infer<typeof settingsSchema>;

/** What may stand beside a vocabulary. */
export const TOKENIZER_SETTINGS = ['special_tokens_map.json', 'tokenizer_config.json', 'added_tokens.json'];

const BRACKETS = { cls: '[CLS]', sep: '[SEP]', pad: '[PAD]', unk: '[UNK]', mask: '[MASK]' };
const ANGLES = { cls: '<s>', sep: '</s>', pad: '<pad>', unk: '<unk>', mask: '<mask>' };

/** The Python classes that are reproduced. Others keep files of the same names, and cut words in other ways. */
const CLASSES = new Map([
  ['bert', { file: 'vocab.txt', specials: BRACKETS, frame: 'BertProcessing' }],
  ['distilbert', { file: 'vocab.txt', specials: BRACKETS, frame: 'BertProcessing' }],
  ['electra', { file: 'vocab.txt', specials: BRACKETS, frame: 'BertProcessing' }],
  ['mpnet', { file: 'vocab.txt', specials: { ...ANGLES, unk: '[UNK]' }, frame: 'RobertaProcessing' }],
  ['roberta', { file: 'vocab.json', specials: ANGLES, frame: 'RobertaProcessing' }],
  ['debertav2', { file: 'spm.model', specials: BRACKETS, frame: 'BertProcessing' }],
]);

/** The ids of the pieces, and the steps of tokenizer.json. */
type Steps = (
  folder: string,
  settings: Settings,
  unknown: string,
) => Promise<{ ids: Map<string, number>; steps: object }>;

export async function tokenizerFrom(
  folder: string,
  file: 'vocab.txt' | 'vocab.json' | 'spm.model',
): Promise<object> {
  const optional = async (name: string) =>
    existsSync(join(folder, name)) ? (JSON.parse(await readFile(join(folder, name), 'utf8')) as object) : {};
  const [config, map, own, added] = await Promise.all(['config.json', ...TOKENIZER_SETTINGS].map(optional));
  const settings = settingsSchema.parse({ ...config, ...own, ...map });
  const name = settings.tokenizer_class ?? settings.model_type;
  const kind = CLASSES.get(name.toLowerCase().replace(/tokenizer(fast)?$|-/g, ''));
  if (kind?.file !== file) {
    throw new UserError(
      `The tokenizer in ${folder} (${name}) has no tokenizer.json, and cannot be made from ${file}. If transformers has it only ` +
        'in Python, as for BERTweet and PhoBERT, take another encoder, such as cardiffnlp/twitter-roberta-base.',
    );
  }
  const specialOf = (role: keyof typeof BRACKETS) => settings[`${role}_token`] ?? kind.specials[role];
  const stepsOf = { 'vocab.txt': wordPieces, 'vocab.json': bytePairs, 'spm.model': sentencePieces }[file];
  const { ids, steps } = await stepsOf(folder, settings, specialOf('unk'));

  const decoded = Object.entries(settings.added_tokens_decoder ?? {});
  const extra = new Map([
    ...Object.entries(z.record(z.string(), z.int()).parse(added)),
    ...decoded.map(([id, { content }]) => [content, Number(id)] as const),
  ]);
  const specials = [
    ...(['cls', 'sep', 'pad', 'unk', 'mask'] as const).map(specialOf),
    ...(settings.additional_special_tokens ?? []),
    ...decoded.flatMap(([, { content, special }]) => (special ? content : [])),
  ];
  const idOf = (content: string) => extra.get(content) ?? ids.get(content);
  const framing = (role: 'cls' | 'sep') => [specialOf(role), z.int().parse(idOf(specialOf(role)))];
  return {
    version: '1.0',
    added_tokens: [...new Set([...specials, ...extra.keys()])]
      .filter((content) => idOf(content) !== undefined)
      .map((content) => addedToken(idOf(content)!, content, specials.includes(content)))
      .sort((a, b) => a.id - b.id),
    post_processor: {
      type: kind.frame,
      cls: framing('cls'),
      sep: framing('sep'),
      ...(kind.frame === 'RobertaProcessing' && {
        trim_offsets: true,
        add_prefix_space: settings.add_prefix_space ?? false,
      }),
    },
    ...steps,
  };
}

export function addedToken(id: number, content: string, special: boolean) {
  return { id, content, special, normalized: !special, single_word: false, lstrip: false, rstrip: false };
}

async function linesOf(path: string): Promise<string[]> {
  return (await readFile(path, 'utf8')).replace(/\r?\n$/, '').split(/\r?\n/);
}

const wordPieces: Steps = async (folder, settings, unknown) => {
  const ids = new Map((await linesOf(join(folder, 'vocab.txt'))).map((piece, id) => [piece, id]));
  const steps = {
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: settings.tokenize_chinese_chars ?? true,
      strip_accents: settings.strip_accents ?? null,
      lowercase: settings.do_lower_case ?? true,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    decoder: { type: 'WordPiece', prefix: '##', cleanup: true },
    model: {
      type: 'WordPiece',
      unk_token: unknown,
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries(ids),
    },
  };
  return { ids, steps };
};

const bytePairs: Steps = async (folder, { add_prefix_space }) => {
  const vocab = JSON.parse(await readFile(join(folder, 'vocab.json'), 'utf8')) as Record<string, number>;
  const merges = (await linesOf(join(folder, 'merges.txt'))).filter(
    (line, i) => i > 0 || !line.startsWith('#version'),
  );
  const bytes = {
    type: 'ByteLevel',
    add_prefix_space: add_prefix_space ?? false,
    trim_offsets: true,
    use_regex: true,
  };
  return {
    ids: new Map(Object.entries(vocab)),
    steps: { pre_tokenizer: bytes, decoder: bytes, model: { type: 'BPE', vocab, merges } },
  };
};

/** spm.model is a protobuf: field 1 lists the pieces, each a text and a score, and field 3 has the normaliser's table as its 2. */
const sentencePieces: Steps = async (folder, { do_lower_case }, unknown) => {
  const model = fieldsOf(await readFile(join(folder, 'spm.model')));
  const vocab = model(1).map((piece) => {
    const fields = fieldsOf(piece);
    return [fields(1)[0]!.toString(), fields(2)[0]?.readFloatLE() ?? 0] as const;
  });
  const table = fieldsOf(model(3)[0]!)(2)[0];
  const ids = new Map(vocab.map(([piece], id) => [piece, id]));
  const spaces = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true };
  const normalizers = [
    ...(do_lower_case ? [{ type: 'Lowercase' }] : []),
    ...(table?.length ? [{ type: 'Precompiled', precompiled_charsmap: table.toString('base64') }] : []),
    { type: 'Strip', strip_left: true, strip_right: true },
    { type: 'Replace', pattern: { Regex: ' {2,}' }, content: ' ' },
  ];
  const steps = {
    normalizer: { type: 'Sequence', normalizers },
    pre_tokenizer: spaces,
    decoder: spaces,
    model: { type: 'Unigram', vocab, unk_id: ids.get(unknown), byte_fallback: false },
  };
  return { ids, steps };
};

/** The bytes of each field that has a number. */
function fieldsOf(message: Uint8Array): (number: number) => Buffer[] {
  const fields: [number, Buffer][] = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
    const [number, type] = reader.tag();
    fields.push([
      number,
      Buffer.from(type === WireType.LengthDelimited ? reader.bytes() : reader.skip(type)),
    ]);
  }
  return (wanted) => fields.flatMap(([number, bytes]) => (number === wanted ? [bytes] : []));
}
