import { readFile } from 'node:fs/promises';
import { type EncoderConfig, MARKERS, maxPositions, UserError } from '@threadwise/contracts';
import {
  bytesAt,
  countRows,
  createPacker,
  packedSequences,
  packSequences,
  packTexts,
  readEncoderConfig,
  type Sequences,
  textAt,
  type Texts,
} from '@threadwise/tables';
import { type Encoding, Tokenizer as NativeTokenizer } from 'tokenizers';
import { plainTextTokenizer } from './tokenizer-file.ts';
import { encodeByWord } from './words.ts';

/** Texts a native call. An encoding is far larger than its ids, so they are not all held at once. */
const BATCH_SIZE = 2000;
const PLAIN = { addSpecialTokens: false };

export type Marker = (typeof MARKERS)[number];

/** The rows of a frame: the tokens before, between and after the blocks. */
export const FRAME = { start: 0, separator: 1, end: 2 };

/** Stretches of inputs, as people and as the model read them. */
export interface Pieces {
  texts: Texts;
  sequences: Sequences;
}

export interface Tokenizer {
  frame: Pieces;
  maxPositions: number;
  markerId: (marker: Marker) => number;
  /** Never yields a marker or a control token. */
  encode: (texts: Texts) => Promise<Sequences>;
  /**
   * For the texts in `rows`, and each count of tokens that is less than a text has: the number of bytes that they
   * spell, or its complement (~) if they also hold a part of the next character.
   */
  cuts: (texts: Texts, rows: readonly number[]) => Promise<Sequences>;
}

/** The paths of an encoder's files. A trained model holds its encoder's config itself. */
export interface TokenizerSource {
  config: string | EncoderConfig;
  tokenizer: string;
}

export async function loadTokenizer(files: TokenizerSource): Promise<Tokenizer> {
  const config = typeof files.config === 'string' ? await readEncoderConfig(files.config) : files.config;
  const refuse = (reason: string) =>
    new UserError(
      `The tokenizer ${files.tokenizer} cannot be used: ${reason}. Use the tokenizer.json that ` +
        'save_pretrained() in Python transformers writes for this encoder.',
    );

  const json = await readFile(files.tokenizer, 'utf8');
  let file, native;
  try {
    file = plainTextTokenizer(json);
    native = NativeTokenizer.fromString(file.json);
  } catch (error) {
    throw refuse(`it is damaged or of another format (${(error as Error).message.replace(/\s+/g, ' ')})`);
  }

  // An empty pair is the frame alone: <s></s></s></s>, or [CLS][SEP][SEP].
  const frame = (await native.encode('', '')).getIds();
  const spellings = new Map(file.reserved.map(({ id, content }) => [id, content]));
  const spell = (id: number) => spellings.get(id) ?? native.idToToken(id);
  if (frame.length < 3) throw refuse('it puts no special tokens around and between two texts');
  // A model finds the target claim by that token.
  if (frame.at(-2) !== frame.at(-1))
    throw refuse('it ends the first of two texts with another token than the second');

  // The library numbers added words afresh, so they move up when reserved tokens before them are taken out.
  const trueIds = new Map(file.words.map(({ id, content }) => [native.tokenToId(content), id]));
  const checked = (nativeId: number) => {
    const id = trueIds.get(nativeId) ?? nativeId;
    if (id >= config.vocab_size) {
      throw refuse(`it gives the id ${id}, but vocab_size in config.json is ${config.vocab_size}`);
    }
    if (frame.includes(id)) throw refuse(`it reads text as the control token ${spell(id)}`);
    return id;
  };

  const encode = (texts: Texts) =>
    encodeEach(
      native,
      countRows(texts),
      (i) => textAt(texts, i),
      (encoding) => encoding.getIds().map(checked),
    );

  const parts = [frame.slice(0, 1), frame.slice(1, -1), frame.slice(-1)];
  return {
    frame: { texts: packTexts(parts.map((ids) => ids.map(spell).join(''))), sequences: packSequences(parts) },
    maxPositions: maxPositions(config),
    markerId: (marker) => config.vocab_size + MARKERS.indexOf(marker),
    encode: file.isWordwise ? (texts) => encodeByWord(texts, encode) : encode,
    cuts: (texts, rows) =>
      encodeEach(
        native,
        rows.length,
        (i) => textAt(texts, rows[i]!),
        (encoding, i) => cutsOf(encoding, bytesAt(texts, rows[i]!), maxPositions(config)),
      ),
  };
}

/** Encodes `count` texts, and keeps only the numbers that `read` takes from each encoding. */
async function encodeEach(
  native: NativeTokenizer,
  count: number,
  textOf: (i: number) => string,
  read: (encoding: Encoding, i: number) => number[],
): Promise<Sequences> {
  const startBatch = (first: number) => {
    const length = Math.min(BATCH_SIZE, count - first);
    return native.encodeBatch(
      Array.from({ length }, (_, i) => textOf(first + i)),
      PLAIN,
    );
  };
  const packer = createPacker<Int32Array>(Int32Array);
  let next = startBatch(0);
  for (let done = 0; done < count;) {
    const encodings = await next;
    // The library's threads go on while this one copies.
    next = startBatch(done + encodings.length);
    for (const encoding of encodings) {
      packer.append(read(encoding, done++));
      packer.endRow();
    }
  }
  return packedSequences(packer);
}

function cutsOf(encoding: Encoding, bytes: Uint8Array, maxCount: number): number[] {
  // Offsets count code points.
  const offsets = encoding.getOffsets().slice(0, maxCount + 1) as [number, number][];
  const pieces = encoding.getTokens();
  const starts: number[] = [];
  for (let i = 0; i < bytes.length && starts.length <= offsets.at(-1)![1]; i++) {
    // A character starts at any byte but 10xxxxxx.
    if (bytes[i]! >> 6 !== 2) starts.push(i);
  }
  return offsets.map(([next], count) => {
    if (count === 0) return 0;
    const end = offsets[count - 1]![1];
    const cut = starts[Math.min(end, next)] ?? bytes.length;
    // Two tokens may share a character, as the bytes of an emoji do.
    // SentencePiece's lone word mark shares the offset of the next character, but holds none of it.
    return next < end && pieces[count - 1] !== '▁' ? ~cut : cut;
  });
}
