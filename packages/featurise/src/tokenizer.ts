import { readFile } from 'node:fs/promises';
import {
  type EncoderConfig,
  MARKERS,
  maxPositions,
  readEncoderConfig,
  UserError,
} from '@threadwise/contracts';
import { Tokenizer as NativeTokenizer } from 'tokenizers';
import { tokenArena } from './token-arena.ts';
import { plainTextTokenizer } from './tokenizer-file.ts';

/** Texts a native call. An encoding is far larger than its ids, so they are not all held at once. */
const BATCH_SIZE = 2000;
const PLAIN = { addSpecialTokens: false };

export type Marker = (typeof MARKERS)[number];

/** A stretch of an input, as people and as the model read it. */
export interface Piece {
  text: string;
  tokens: Int32Array;
}

export interface Tokenizer {
  /** The tokens before, between and after the blocks. */
  frame: { start: Piece; separator: Piece; end: Piece };
  maxPositions: number;
  markerId: (marker: Marker) => number;
  /** Never yields a marker or a control token. */
  encode: (texts: readonly string[]) => Promise<Int32Array[]>;
  /** A function from a count of tokens, less than `text` has, to the beginning of `text` that they spell. */
  beginnings: (text: string) => Promise<(count: number) => string>;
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
  const control = (tokens: number[]): Piece => ({
    tokens: Int32Array.from(tokens),
    text: tokens.map((id) => spellings.get(id) ?? native.idToToken(id)).join(''),
  });
  if (frame.length < 3) throw refuse('it puts no special tokens around and between two texts');

  // The library numbers added words afresh, so they move up when reserved tokens before them are taken out.
  const trueIds = new Map(file.words.map(({ id, content }) => [native.tokenToId(content), id]));
  const checked = (nativeId: number) => {
    const id = trueIds.get(nativeId) ?? nativeId;
    if (id >= config.vocab_size) {
      throw refuse(`it gives the id ${id}, but vocab_size in config.json is ${config.vocab_size}`);
    }
    if (frame.includes(id)) throw refuse(`it reads text as the control token ${control([id]).text}`);
    return id;
  };

  return {
    frame: {
      start: control(frame.slice(0, 1)),
      separator: control(frame.slice(1, -1)),
      end: control(frame.slice(-1)),
    },
    maxPositions: maxPositions(config),
    markerId: (marker) => config.vocab_size + MARKERS.indexOf(marker),
    async encode(texts) {
      const allocate = tokenArena();
      const sequences: Int32Array[] = [];
      const startBatch = (at: number) => native.encodeBatch(texts.slice(at, at + BATCH_SIZE), PLAIN);
      let next = startBatch(0);
      while (sequences.length < texts.length) {
        const encodings = await next;
        // The library's threads go on while this one copies.
        next = startBatch(sequences.length + encodings.length);
        for (const encoding of encodings) {
          const ids = encoding.getIds();
          const tokens = allocate(ids.length);
          for (let i = 0; i < ids.length; i++) tokens[i] = checked(ids[i]!);
          sequences.push(tokens);
        }
      }
      return sequences;
    },
    beginnings: (text) => beginnings(native, text, maxPositions(config)),
  };
}

async function beginnings(native: NativeTokenizer, text: string, maxCount: number) {
  const encoding = await native.encode(text, null, PLAIN);
  // Offsets count code points.
  const offsets = encoding.getOffsets().slice(0, maxCount + 1) as [number, number][];
  const pieces = encoding.getTokens().slice(0, maxCount);
  const characters = Array.from(text).slice(0, offsets.at(-1)![1]);
  return (count: number) => {
    if (count === 0) return '';
    const [end, next] = [offsets[count - 1]![1], offsets[count]![0]];
    // Two tokens may share a character, as the bytes of an emoji do; U+FFFD stands for the part that is read.
    // SentencePiece's lone word mark shares the offset of the next character, but holds none of it.
    const inCharacter = next < end && pieces[count - 1] !== '▁';
    return characters.slice(0, Math.min(end, next)).join('') + (inCharacter ? '\uFFFD' : '');
  };
}
