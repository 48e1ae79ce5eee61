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

const NO_TEXT: Piece = { text: '', tokens: new Int32Array(0) };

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

/** A message with its claim, which is made once for all the chains through it. */
interface Link {
  claim: Claim;
  depth: number;
  parent: Link | undefined;
  /** Undefined for the initial claim itself. */
  initial: Link | undefined;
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
    layout.prefixes.map((kind) => encodePrefixes(tokenizer, kind, forest.messages)),
  );
  const { start, separator, end } = tokenizer.frame;
  const limit = Math.min(maxTokens, tokenizer.maxPositions);
  // Every block is charged a separator, and the last has none.
  const budget = limit - start.tokens.length - end.tokens.length + separator.tokens.length;

  function claimOf(prefixes: Piece[], body: Piece): Claim {
    const fixed = prefixes.reduce((count, prefix) => count + prefix.tokens.length, separator.tokens.length);
    return { prefixes, body, fixed, length: body.tokens.length };
  }

  const links = new Map<string | null, Link>();
  for (const message of forest.messages) {
    const body = control === 'no-text' ? NO_TEXT : { text: message.text, tokens: tokens.get(message.id)! };
    const prefixes = prefixers.map((prefixOf) => prefixOf(message));
    const parent = links.get(message.parent);
    const initial = parent?.initial ?? parent;
    links.set(message.id, { claim: claimOf(prefixes, body), depth: message.depth, parent, initial });
  }

  /** A shuffled prefix comes from `donor`, at the same depth in another chain. */
  function claimAt({ claim }: Link, donor: Link): Claim {
    if (!shuffled) return claim;
    const place = layout.prefixes.indexOf(shuffled);
    return claimOf(claim.prefixes.with(place, donor.claim.prefixes[place]!), claim.body);
  }

  function* backwards(link: Link, donor: Link, count: number): Iterable<Claim> {
    for (let i = 0; i < count; i++, link = link.parent!, donor = donor.parent!) yield claimAt(link, donor);
  }

  return (item) => {
    const target = links.get(item.message)!;
    const donor = donors ? links.get(donors.get(item)!.message)! : target;
    const claims = Math.min(layout.claims, target.depth + 1);
    const kept =
      claims > target.depth
        ? dropClaims(
            claimAt(target.initial ?? target, donor.initial ?? donor),
            backwards(target, donor, target.depth),
            budget,
          )
        : [...backwards(target, donor, claims)].reverse();

    const room = kept.reduce((left, claim) => left - claim.fixed, budget);
    if (room < 0) {
      throw new UserError(
        `The input ${input} cannot fit in ${limit} tokens: the prefixes and separators of item ${item.id} ` +
          `alone take ${limit - room}. Raise maxTokens; this encoder reads up to ${tokenizer.maxPositions}.`,
      );
    }
    const lengths = kept.map((claim) => claim.length);
    if (lengths.reduce((sum, length) => sum + length) <= room) return { item, kept, claims };
    return { item, kept: shorten(lengths, room).map((length, i) => ({ ...kept[i]!, length })), claims };
  };
}
