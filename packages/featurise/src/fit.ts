import {
  type Control,
  type Forest,
  type Input,
  type Item,
  type Split,
  UserError,
} from '@threadwise/contracts';
import { LAYOUTS, SHUFFLED } from './layouts.ts';
import { encodePrefixes } from './prefixes.ts';
import { drawDonors } from './shuffle.ts';
import type { Piece, Tokenizer } from './tokenizer.ts';
import { type Block, dropClaims, shorten } from './truncation.ts';

const NO_TEXT: Piece = { text: '', tokens: [] };

export interface RenderSettings {
  input: Input;
  control: Control | null;
  /** Capped at the encoder's own limit. */
  maxTokens: number;
}

export interface Claim extends Block {
  prefixes: Piece[];
  body: Piece;
}

/** An item's claims that are kept, each with the `length` of text that fits. */
export interface Fitted {
  item: Item;
  kept: Claim[];
  claims: number;
}

/** Returns the function that decides which claims an item's input holds, and how much of each text. */
export async function createFitter(
  tokenizer: Tokenizer,
  { input, control, maxTokens }: RenderSettings,
  forest: Forest,
  split: Split,
  tokens: ReadonlyMap<string, Int32Array>,
): Promise<(item: Item) => Fitted> {
  const layout = LAYOUTS[input];
  const shuffled = control && SHUFFLED[control];
  const donors = shuffled && drawDonors(forest, split, layout.prefixes);
  const prefixers = await Promise.all(
    layout.prefixes.map(async (kind) => ({
      kind,
      of: await encodePrefixes(tokenizer, kind, forest.messages),
    })),
  );
  const messages = new Map(
    forest.messages.map((message) => {
      const body = control === 'no-text' ? NO_TEXT : { text: message.text, tokens: tokens.get(message.id)! };
      return [message.id, { ...message, body }];
    }),
  );
  const { start, separator, end } = tokenizer.frame;
  const limit = Math.min(maxTokens, tokenizer.maxPositions);
  // Every block is charged a separator, and the last has none.
  const budget = limit - start.tokens.length - end.tokens.length + separator.tokens.length;

  /** The claim of the message `id`. A shuffled prefix comes from `donorId`, at the same depth in another chain. */
  function claimOf(id: string, donorId: string): Claim {
    const { body } = messages.get(id)!;
    const prefixes = prefixers.map(({ kind, of }) => of(messages.get(kind === shuffled ? donorId : id)!));
    return {
      prefixes,
      body,
      fixed: separator.tokens.length + countTokens(prefixes),
      length: body.tokens.length,
    };
  }

  function* backwards(id: string, donorId: string, count: number): Iterable<Claim> {
    for (let i = 0; i < count; i++) {
      yield claimOf(id, donorId);
      id = messages.get(id)!.parent!;
      donorId = messages.get(donorId)!.parent!;
    }
  }

  return (item) => {
    const target = messages.get(item.message)!;
    const donor = messages.get((donors?.get(item) ?? item).message)!;
    const claims = Math.min(layout.claims, target.depth + 1);
    const kept =
      claims > target.depth
        ? dropClaims(
            claimOf(target.thread, donor.thread),
            backwards(target.id, donor.id, target.depth),
            budget,
          )
        : [...backwards(target.id, donor.id, claims)].reverse();

    const room = kept.reduce((left, claim) => left - claim.fixed, budget);
    if (room < 0) {
      throw new UserError(
        `The input ${input} cannot fit in ${limit} tokens: the prefixes and separators of item ${item.id} ` +
          `alone take ${limit - room}. Raise maxTokens; this encoder reads up to ${tokenizer.maxPositions}.`,
      );
    }
    const lengths = kept.map((claim) => claim.length);
    shorten(lengths, room).forEach((length, i) => (kept[i]!.length = length));
    return { item, kept, claims };
  };
}

export function countTokens(pieces: readonly Piece[]): number {
  return pieces.reduce((count, piece) => count + piece.tokens.length, 0);
}
