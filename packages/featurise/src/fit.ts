import { type Control, type Input, type Split, UserError } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { lengthAt, type Sequences, textAt } from '@threadwise/tables';
import { LAYOUTS, SHUFFLED } from './layouts.ts';
import { type PackedForest, rootsOf } from './packed-forest.ts';
import { encodePrefixes } from './prefixes.ts';
import { drawDonors } from './shuffle.ts';
import { FRAME, type Pieces, type Tokenizer } from './tokenizer.ts';
import { type Block, dropClaims, shorten } from './truncation.ts';

export interface RenderSettings {
  input: Input;
  control: Control | null;
  /** Capped at the encoder's own limit. */
  maxTokens: number;
}

export interface Claim extends Block {
  message: number;
  /** The message that a shuffled prefix comes from, at the same depth in another chain. */
  donor: number;
}

/** An item's claims that are kept, each with the `length` of text that fits. */
export interface Fitted {
  kept: Claim[];
  claims: number;
  shortened: boolean;
}

export interface Fitter {
  /** Decides which claims the input of the item in a row holds, and how much of each text. */
  fit: (item: number) => Fitted;
  /** For each kind that the input shows, the prefixes and the row of a claim's. */
  prefixes: { pieces: Pieces; rowOf: (message: number, donor: number) => number }[];
}

/** `bodies` has the tokens of each message's text. */
export async function createFitter(
  tokenizer: Tokenizer,
  { input, control, maxTokens }: RenderSettings,
  forest: PackedForest,
  split: Split,
  bodies: Sequences,
): Promise<Fitter> {
  const { parent, depth } = forest.messages;
  const layout = LAYOUTS[input];
  const shuffled = control && SHUFFLED[control];
  const donors = shuffled && drawDonors(forest, split, layout.prefixes);
  const prefixes: Fitter['prefixes'] = [];
  for (const kind of layout.prefixes) {
    const { pieces, rows } = await encodePrefixes(tokenizer, kind, forest);
    prefixes.push({ pieces, rowOf: (message, donor) => rows[kind === shuffled ? donor : message]! });
  }
  const framing = (row: number) => lengthAt(tokenizer.frame.sequences, row);
  const separator = framing(FRAME.separator);
  const limit = Math.min(maxTokens, tokenizer.maxPositions);
  // Every block is charged a separator, and the last has none.
  const budget = limit - framing(FRAME.start) - framing(FRAME.end) + separator;
  const roots = rootsOf(forest);

  function claimAt(message: number, donor: number): Claim {
    let fixed = separator;
    for (const { pieces, rowOf } of prefixes) fixed += lengthAt(pieces.sequences, rowOf(message, donor));
    return { message, donor, fixed, length: lengthAt(bodies, message) };
  }

  function* backwards(message: number, donor: number, count: number): Iterable<Claim> {
    for (let i = 0; i < count; i++, message = parent[message]!, donor = parent[donor]!) {
      yield claimAt(message, donor);
    }
  }

  function fit(item: number): Fitted {
    const target = forest.items.message[item]!;
    const donor = donors ? forest.items.message[donors[item]!]! : target;
    const claims = Math.min(layout.claims, depth[target]! + 1);
    const kept =
      claims > depth[target]!
        ? dropClaims(claimAt(roots[target]!, roots[donor]!), backwards(target, donor, claims - 1), budget)
        : [...backwards(target, donor, claims)].reverse();

    const room = kept.reduce((left, claim) => left - claim.fixed, budget);
    if (room < 0) {
      throw new UserError(
        `The input ${input} cannot fit in ${limit} tokens: the prefixes and separators of item ` +
          `${textAt(forest.items.id, item)} alone take ${limit - room}. Raise maxTokens; this encoder reads up to ` +
          `${tokenizer.maxPositions}.`,
      );
    }
    const shortened = sum(kept, ({ length }) => length) > room;
    if (shortened) {
      const lengths = kept.map((claim) => claim.length);
      shorten(lengths, room).forEach((length, i) => (kept[i]!.length = length));
    }
    return { kept, claims, shortened };
  }
  return { fit, prefixes };
}
