import type { Forest, Split } from '@threadwise/contracts';
import {
  bytesAt,
  countRows,
  createPacker,
  decodeText,
  lengthAt,
  packedSequences,
  packedTexts,
  type Sequences,
  type Texts,
  type Undecoded,
} from '@threadwise/tables';
import { checkInput, featuresOf } from './check-input.ts';
import { createFitter, type Fitted, type RenderSettings } from './fit.ts';
import { type PackedForest, packForest } from './packed-forest.ts';
import { FRAME, loadTokenizer, type Pieces, type Tokenizer, type TokenizerSource } from './tokenizer.ts';

/** Items whose texts share a buffer. */
const BATCH_SIZE = 256;
/** U+FFFD, for the part of a character that the last token of a shortened text holds. */
const PART_OF_CHARACTER = Uint8Array.of(0xef, 0xbf, 0xbd);

export interface RenderedItem extends Pick<Fitted, 'context' | 'contextKept'> {
  id: string;
  label: string;
  text: string;
  tokens: Int32Array;
  /** Claims in the input before truncation. */
  claims: number;
  claimsDropped: number;
  /** Whether a text was cut short. */
  shortened: boolean;
}

/** Renders a forest's items, in their order. */
export type Renderer = (forest: Forest, split: Split) => Promise<Iterable<RenderedItem>>;

export interface Rendering {
  /** Each item's tokens. */
  sequences: Sequences;
  /** Texts are the bulk of a rendering, so they are made as they are read. */
  items: () => Iterable<Undecoded<RenderedItem>>;
}

export async function createRenderer(files: TokenizerSource, settings: RenderSettings): Promise<Renderer> {
  const tokenizer = await loadTokenizer(files);
  return async (forest, split) => {
    const packed = packForest(forest);
    // A forest of initial claims alone is no fault here: other splits may have the replies.
    checkInput(settings.input, settings.control, ['replies', ...featuresOf([packed])]);
    const messageTokens = await tokenizer.encode(packed.messages.text);
    const { items } = await renderForest(tokenizer, settings, packed, split, messageTokens);
    return {
      *[Symbol.iterator]() {
        let row = 0;
        for (const item of items()) {
          const { id, label } = forest.items[row++]!;
          yield { ...item, id, label, text: decodeText(item.text) };
        }
      },
    };
  };
}

export async function renderForest(
  tokenizer: Tokenizer,
  settings: RenderSettings,
  forest: PackedForest,
  split: Split,
  messageTokens: Sequences,
): Promise<Rendering> {
  const { frame } = tokenizer;
  const { text } = forest.messages;
  const bodies =
    settings.control === 'no-text' ? blanks(countRows(text)) : { texts: text, sequences: messageTokens };
  const { fit, prefixes } = await createFitter(tokenizer, settings, forest, split, bodies.sequences);
  const count = forest.items.message.length;

  /** Goes through an input in order. A text of which only the first `length` tokens fit goes to `part`. */
  function walk(
    { kept }: Fitted,
    whole: (pieces: Pieces, row: number) => void,
    part: (message: number, length: number) => void,
  ): void {
    kept.forEach(({ message, prefixRows, length }, i) => {
      whole(frame, i === 0 ? FRAME.start : FRAME.separator);
      prefixRows.forEach((row, kind) => whole(prefixes[kind]!, row));
      if (length < lengthAt(bodies.sequences, message)) part(message, length);
      else whole(bodies, message);
    });
    whole(frame, FRAME.end);
  }

  /** From each message that some input shortens to its row of `cuts`. */
  const cutRows = new Map<number, number>();
  const packer = createPacker<Int32Array>(Int32Array);
  const addTokens = ({ sequences: { tokens, offsets } }: Pieces, row: number) =>
    packer.append(tokens, offsets[row], offsets[row + 1]);
  const addFirstTokens = (message: number, length: number) => {
    const from = bodies.sequences.offsets[message]!;
    packer.append(bodies.sequences.tokens, from, from + length);
    if (!cutRows.has(message)) cutRows.set(message, cutRows.size);
  };
  for (let item = 0; item < count; item++) {
    walk(fit(item), addTokens, addFirstTokens);
    packer.endRow();
  }
  const sequences = packedSequences(packer);
  const cuts = await tokenizer.cuts(text, [...cutRows.keys()]);

  function spell(batch: Fitted[], expected: number): Texts {
    const spelt = createPacker<Uint8Array>(Uint8Array, expected);
    const addText = ({ texts: { bytes, offsets } }: Pieces, row: number) =>
      spelt.append(bytes, offsets[row], offsets[row + 1]);
    const addBeginning = (message: number, length: number) => {
      const cut = cuts.tokens[cuts.offsets[cutRows.get(message)!]! + length]!;
      spelt.append(bytesAt(text, message), 0, cut < 0 ? ~cut : cut);
      if (cut < 0) spelt.append(PART_OF_CHARACTER);
    };
    for (const fitted of batch) {
      walk(fitted, addText, addBeginning);
      spelt.endRow();
    }
    return packedTexts(spelt);
  }

  function* items(): Iterable<Undecoded<RenderedItem>> {
    const { tokens, offsets } = sequences;
    for (let first = 0; first < count; first += BATCH_SIZE) {
      const batch = Array.from({ length: Math.min(BATCH_SIZE, count - first) }, (_, i) => fit(first + i));
      // A token spells four or five bytes.
      const texts = spell(batch, 6 * (offsets[first + batch.length]! - offsets[first]!));
      yield* batch.map(({ kept, claims, shortened, context, contextKept }, i) => ({
        id: bytesAt(forest.items.id, first + i),
        label: bytesAt(forest.items.label, first + i),
        text: bytesAt(texts, i),
        tokens: tokens.subarray(offsets[first + i], offsets[first + i + 1]),
        claims,
        claimsDropped: claims - kept.length,
        shortened,
        context,
        contextKept,
      }));
    }
  }
  return { sequences, items };
}

function blanks(count: number): Pieces {
  const offsets = new Int32Array(count + 1);
  return { texts: { bytes: new Uint8Array(0), offsets }, sequences: { tokens: new Int32Array(0), offsets } };
}
