import { MARKERS } from '@threadwise/contracts';
import * as z from 'zod';

const addedToken = z.looseObject({ id: z.int(), content: z.string(), special: z.boolean() });

/** The parts of tokenizer.json that are changed before it is loaded. The library checks the rest. */
const schema = z.looseObject({
  added_tokens: z.array(addedToken).default([]),
  // Unigram lists [piece, score] in the order of ids; BPE and WordPiece map each piece to its id.
  model: z.looseObject({ vocab: z.unknown() }),
});

/**
 * The steps of RoBERTa and of BERT, in which no token reaches back over the space before a word. They do not mix:
 * BERT's normaliser removes characters, which can join two runs of spaces into one byte-level token.
 */
const wordwiseSteps = z.union([
  z.object({
    normalizer: z.object({ type: z.literal('Lowercase') }).nullish(),
    pre_tokenizer: z.object({ type: z.literal('ByteLevel'), use_regex: z.literal(true).optional() }),
  }),
  z.object({
    normalizer: z.object({ type: z.literal(['BertNormalizer', 'Lowercase']) }).nullish(),
    pre_tokenizer: z.object({ type: z.literal('BertPreTokenizer') }),
  }),
]);

type AddedToken = z.infer<typeof addedToken>;

export interface PlainTextTokenizer {
  json: string;
  /** The added tokens that no text may produce. */
  reserved: AddedToken[];
  /** The added tokens that are ordinary words. */
  words: AddedToken[];
  /** Whether a text's tokens are those of its words, each read alone. */
  isWordwise: boolean;
}

/**
 * Rewrites tokenizer.json so that it neither pads nor truncates, and reads "</s>" or "[SEP]" in a text as the
 * characters that they are.
 */
export function plainTextTokenizer(json: string): PlainTextTokenizer {
  const file = schema.parse(JSON.parse(json));
  const isReserved = (token: AddedToken) =>
    token.special || MARKERS.some((marker) => marker === token.content);
  const reserved = file.added_tokens.filter(isReserved);
  const words = file.added_tokens.filter((token) => !isReserved(token));

  // BERT's and the byte-level pre-tokenizer cut words at brackets, so their models never see such a piece
  // whole. Unigram would match it. No word holds a space, so a piece with one keeps its id and never matches.
  const { vocab } = file.model;
  if (Array.isArray(vocab)) {
    for (const { id, content } of reserved) {
      const entry = vocab[id] as [string, number] | undefined;
      if (entry?.[0] === content) entry[0] = ` ${content}`;
    }
  }
  const model = { ...file.model, dropout: null };
  return {
    json: JSON.stringify({ ...file, added_tokens: words, padding: null, truncation: null, model }),
    reserved,
    words,
    // An added word may hold a space, or take the one after it.
    isWordwise: words.length === 0 && wordwiseSteps.safeParse(file).success,
  };
}
