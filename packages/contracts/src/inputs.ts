import * as z from 'zod';

/** The six ways in which Penzo et al. show a chain to the encoder. TC is the text chain, T its times, U its users. */
export const INPUTS = ['single', 'pair', 'tc', 'tc+t', 'tc+u', 'tc+u+t'] as const;

/** Which claims are read, and then what is added, as in `last3+initial+roles`. */
export type Input = string;

/** What `near` stands for: the input for a few thousand labels. docs/results.md compares it with the others. */
const NEAR = 'last3+roles';

export const NAMED_INPUTS = [...INPUTS, 'near'];

const CLAIMS: Partial<Record<string, number>> = { single: 1, pair: 2, tc: Infinity };

/** In the order in which they stand before a claim. `is` is the word that asks for one. */
const PREFIX_KINDS = {
  times: { is: 't', needs: 'times', words: 'times' },
  authors: { is: 'u', needs: 'authors', words: 'local ids' },
  roles: { is: 'roles', needs: 'authors', words: "authors' roles" },
  metadata: { is: 'meta', needs: 'metadata', words: 'metadata' },
} as const satisfies Record<string, { is: string; needs: Feature; words: string }>;

export type PrefixKind = keyof typeof PREFIX_KINDS;

const ADDITIONS = ['initial', ...Object.values(PREFIX_KINDS).map(({ is }) => is)];

export const INPUT_FORM = `single, pair, near, tc or last<n>, and then any of ${ADDITIONS.map((word) => `+${word}`).join(', ')}`;

export const inputSchema = z
  .string()
  .regex(
    new RegExp(`^(single|pair|near|tc|last[1-9]\\d{0,3})(\\+(${ADDITIONS.join('|')}))*$`),
    `Expected ${INPUT_FORM}`,
  )
  .meta({ examples: [...NAMED_INPUTS, 'last3+initial+roles'] });

export interface Layout {
  /** How many claims are read, counting back from the target. */
  claims: number;
  /** Whether the initial claim is read, however far back it is. */
  initial: boolean;
  prefixes: PrefixKind[];
}

export function layoutOf(input: Input): Layout {
  const [first, ...added] = input.replace(/^near/, NEAR).split('+') as [string, ...string[]];
  const claims = CLAIMS[first] ?? Number(first.slice('last'.length));
  return {
    claims,
    initial: claims === Infinity || added.includes('initial'),
    prefixes: (Object.keys(PREFIX_KINDS) as PrefixKind[]).filter((kind) =>
      added.includes(PREFIX_KINDS[kind].is),
    ),
  };
}

/** How much of the discussion is read: the message alone, its parent too, or more than those two texts. */
export const REACH = { message: 0, parent: 1, beyond: 2 } as const;

export function reachOf(input: Input): number {
  const { claims, prefixes } = layoutOf(input);
  return readsBeyondParent(input) || prefixes.length > 0 ? REACH.beyond : claims - 1;
}

/** Of the texts. */
export function readsBeyondParent(input: Input): boolean {
  const { claims, initial } = layoutOf(input);
  return claims > 2 || initial;
}

export function describeInput(input: Input): string {
  const { claims, initial, prefixes } = layoutOf(input);
  const nearest =
    ['the message', 'the message and its parent'][claims - 1] ??
    `the message and the ${claims - 1} before it`;
  const read =
    claims === Infinity ? 'the whole chain' : initial ? `${nearest}, after the initial claim` : nearest;
  const marks = prefixes.map((kind) => PREFIX_KINDS[kind].words).sort();
  if (marks.length > 0) return `${read}, with ${marks.join(' and ')}`;
  return reachOf(input) === REACH.message ? `${read} alone` : read;
}

/** What gives way past `maxTokens`: the oldest claims, as in the paper, or first the ends of long texts. */
export const TRUNCATIONS = ['claims', 'texts'] as const;
export type Truncation = (typeof TRUNCATIONS)[number];

/** Ways to ablate an input, to see where a gain comes from. */
export const CONTROLS = ['shuffled-authors', 'shuffled-times', 'no-text'] as const;
export type Control = (typeof CONTROLS)[number];

/** What each control takes from another item. */
export const SHUFFLED: Record<Control, Feature | null> = {
  'shuffled-authors': 'authors',
  'shuffled-times': 'times',
  'no-text': null,
};

/** A control needs something to shuffle, or to read in place of the text. */
export function canAblate(control: Control, input: Input): boolean {
  const shown = layoutOf(input).prefixes.map(featureOf);
  return shown.some((feature) => feature === (SHUFFLED[control] ?? feature));
}

/** What a data set may or may not have. */
export const FEATURES = ['replies', 'authors', 'times', 'metadata'] as const;
export type Feature = (typeof FEATURES)[number];

/** The column of a table that gives each feature. */
export const FEATURE_COLUMNS: Record<Feature, string> = {
  replies: 'parent_id',
  authors: 'author',
  times: 'time',
  metadata: 'meta',
};

export function featureOf(kind: PrefixKind): Feature {
  return PREFIX_KINDS[kind].needs;
}

export function inputNeeds(input: Input): Feature[] {
  const shown = layoutOf(input).prefixes.map(featureOf);
  const { claims, initial } = layoutOf(input);
  // A lone message has metadata, but no time offset, local id or role to speak of.
  const readsChain = claims > 1 || initial || shown.some((feature) => feature !== 'metadata');
  return FEATURES.filter((feature) => (feature === 'replies' ? readsChain : shown.includes(feature)));
}

/** Those of `needs` that data with `features` does not meet. */
export function lacking(features: readonly Feature[], needs: readonly Feature[]): Feature[] {
  return needs.filter((need) => !features.includes(need));
}

/** Of the paper's six, from the plainest to the fullest. */
export function supportedInputs(features: readonly Feature[]): Input[] {
  return INPUTS.filter((input) => lacking(features, inputNeeds(input)).length === 0);
}

/** Marker `i` has the token id `vocab_size + i` in every input. Training adds their embedding rows. */
export const MARKERS = ['<t>', '</t>', '<o>', '</o>'] as const;
