import {
  type Control,
  featureOf,
  type Input,
  layoutOf,
  readsBeyondParent,
  SHUFFLED,
  type Split,
  type Truncation,
  UserError,
} from '@threadwise/contracts';
import { inTurn, sum } from '@threadwise/lists';
import { lengthAt, type Sequences, textAt } from '@threadwise/tables';
import { type PackedForest, rootsOf } from './packed-forest.ts';
import { encodePrefixes } from './prefixes.ts';
import { drawDonors } from './shuffle.ts';
import { FRAME, type Pieces, type Tokenizer } from './tokenizer.ts';
import { type Block, truncate } from './truncation.ts';

export interface RenderSettings {
  input: Input;
  control: Control | null;
  /** Capped at the encoder's own limit. */
  maxTokens: number;
  /** The paper's unless set. */
  truncation?: Truncation;
}

export interface Claim extends Block {
  message: number;
  /** Its row in each of the fitter's `prefixes`. */
  prefixRows: number[];
}

/** An item's claims that are kept, each with the `length` of text that fits. */
export interface Fitted {
  kept: Claim[];
  claims: number;
  shortened: boolean;
  /** Tokens of the texts beyond the parent, or of the parent's if the input stops there, and how many are kept. */
  context: number;
  contextKept: number;
}

export interface Fitter {
  /** Decides which claims the input of the item in a row holds, and how much of each text. */
  fit: (item: number) => Fitted;
  /** Of each kind that the input shows. */
  prefixes: Pieces[];
}

/** `bodies` has the tokens of each message's text. */
export async function createFitter(
  tokenizer: Tokenizer,
  { input, control, maxTokens, truncation = 'claims' }: RenderSettings,
  forest: PackedForest,
  split: Split,
  bodies: Sequences,
): Promise<Fitter> {
  const { parent, depth } = forest.messages;
  const layout = layoutOf(input);
  const shuffled = control && SHUFFLED[control];
  const donors = shuffled && drawDonors(forest, split, layout.prefixes);
  const prefixes = await inTurn(layout.prefixes, async (kind) => ({
    ...(await encodePrefixes(tokenizer, kind, forest)),
    isShuffled: featureOf(kind) === shuffled,
  }));
  const framing = (row: number) => lengthAt(tokenizer.frame.sequences, row);
  const separator = framing(FRAME.separator);
  const limit = Math.min(maxTokens, tokenizer.maxPositions);
  // Every block is charged a separator, and the last has none.
  const budget = limit - framing(FRAME.start) - framing(FRAME.end) + separator;
  const roots = rootsOf(forest);

  /** The tokens of each message's text and of all above it. */
  const upTo = new Float64Array(parent.length);
  parent.forEach((above, row) => (upTo[row] = (upTo[above] ?? 0) + lengthAt(bodies, row)));
  // The parent is the context to test only where nothing further back is read.
  const untested = readsBeyondParent(input) ? 2 : 1;

  function fit(item: number): Fitted {
    const target = forest.items.message[item]!;
    const donorTarget = donors ? forest.items.message[donors[item]!]! : target;

    /** `donor` is the message at the same depth in the chain that shuffled prefixes come from. */
    function claimAt(message: number, donor: number): Claim {
      const prefixRows = prefixes.map(({ rowOf, isShuffled }) =>
        isShuffled ? rowOf(donor, donorTarget) : rowOf(message, target),
      );
      const fixed = prefixRows.reduce(
        (total, row, i) => total + lengthAt(prefixes[i]!.pieces.sequences, row),
        separator,
      );
      return { message, prefixRows, fixed, length: lengthAt(bodies, message) };
    }
    function* backwards(count: number): Iterable<Claim> {
      for (let [message, donor] = [target, donorTarget]; count > 0; count--) {
        yield claimAt(message, donor);
        [message, donor] = [parent[message]!, parent[donor]!];
      }
    }
    /** Tokens of the texts from so many claims above the target up to the initial claim. */
    function tokensFrom(steps: number): number {
      if (steps > depth[target]!) return 0;
      let message = target;
      for (; steps > 0; steps--) message = parent[message]!;
      return upTo[message]!;
    }

    const first = layout.initial ? claimAt(roots[target]!, roots[donorTarget]!) : undefined;
    const near = Math.min(layout.claims, depth[target]! + (first ? 0 : 1));
    const claims = near + (first ? 1 : 0);
    const { kept, shortened, room } = truncate(truncation, first, backwards(near), budget);
    if (room < 0) {
      throw new UserError(
        `The input ${input} cannot fit in ${limit} tokens: the prefixes and separators of item ` +
          `${textAt(forest.items.id, item)} alone take ${limit - room}. Raise maxTokens; this encoder reads up to ` +
          `${tokenizer.maxPositions}.`,
      );
    }
    const unread = first && near === depth[target] ? 0 : tokensFrom(near) - (first?.length ?? 0);
    const context = claims > untested ? tokensFrom(untested) - unread : 0;
    const contextKept = sum(kept.slice(0, -untested), ({ length }) => length);
    return { kept, claims, shortened, context, contextKept };
  }
  return { fit, prefixes: prefixes.map(({ pieces }) => pieces) };
}
