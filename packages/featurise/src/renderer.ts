import type { Forest, Message, Split } from '@threadwise/contracts';
import { type Claim, createFitter, type Fitted, type RenderSettings } from './fit.ts';
import { checkInput, featuresOf } from './layouts.ts';
import { tokenArena } from './token-arena.ts';
import { loadTokenizer, type Piece, type Tokenizer, type TokenizerSource } from './tokenizer.ts';

export interface RenderedItem {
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

/** Renders a forest's items, in their order. Without `messageTokens`, by id, it tokenises the messages itself. */
export type Renderer = (
  forest: Forest,
  split: Split,
  messageTokens?: ReadonlyMap<string, Int32Array>,
) => Promise<Iterable<RenderedItem>>;

export async function createRenderer(files: TokenizerSource, settings: RenderSettings): Promise<Renderer> {
  const tokenizer = await loadTokenizer(files);
  return async (forest, split, messageTokens) => {
    // A forest of initial claims alone is no fault here: other splits may have the replies.
    checkInput(settings.input, settings.control, ['replies', ...featuresOf(forest.messages)]);
    const tokens = messageTokens ?? (await tokeniseMessages(tokenizer, forest.messages));
    const fitted = forest.items.map(await createFitter(tokenizer, settings, forest, split, tokens));

    const beginnings = new Map<Piece, (count: number) => string>();
    for (const { kept } of fitted) {
      for (const { body } of kept.filter(isShortened)) {
        if (!beginnings.has(body)) beginnings.set(body, await tokenizer.beginnings(body.text));
      }
    }
    const cut = ({ body, length }: Claim): Piece => ({
      text: beginnings.get(body)!(length),
      tokens: body.tokens.subarray(0, length),
    });
    return {
      *[Symbol.iterator]() {
        const allocate = tokenArena();
        for (const each of fitted) yield assemble(each, tokenizer.frame, cut, allocate);
      },
    };
  };
}

async function tokeniseMessages(tokenizer: Tokenizer, messages: readonly Message[]) {
  const sequences = await tokenizer.encode(messages.map((message) => message.text));
  return new Map(messages.map((message, i) => [message.id, sequences[i]!]));
}

function assemble(
  { item, kept, claims }: Fitted,
  { start, separator, end }: Tokenizer['frame'],
  cut: (claim: Claim) => Piece,
  allocate: (length: number) => Int32Array,
): RenderedItem {
  // Each claim counts a separator, and the last has none.
  const framing = start.tokens.length + end.tokens.length - separator.tokens.length;
  const tokens = allocate(kept.reduce((count, claim) => count + claim.fixed + claim.length, framing));
  let text = '';
  let at = 0;
  const append = (piece: Piece) => {
    text += piece.text;
    // Faster than `set` for so few.
    for (let i = 0, from = piece.tokens; i < from.length; i++) tokens[at++] = from[i]!;
  };
  for (const claim of kept) {
    append(at === 0 ? start : separator);
    for (const prefix of claim.prefixes) append(prefix);
    append(isShortened(claim) ? cut(claim) : claim.body);
  }
  append(end);
  return {
    id: item.id,
    label: item.label,
    text,
    tokens,
    claims,
    claimsDropped: claims - kept.length,
    shortened: kept.some(isShortened),
  };
}

function isShortened(claim: Claim): boolean {
  return claim.length < claim.body.tokens.length;
}
