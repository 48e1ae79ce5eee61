/** The six ways in which Penzo et al. show a chain to the encoder. TC is the text chain, T its times, U its users. */
export const INPUTS = ['single', 'pair', 'tc', 'tc+t', 'tc+u', 'tc+u+t'] as const;
export type Input = (typeof INPUTS)[number];

/** Ways to ablate an input, to see where a gain comes from. */
export const CONTROLS = ['shuffled-authors', 'shuffled-times', 'no-text'] as const;
export type Control = (typeof CONTROLS)[number];

/** What a data set may or may not have. */
export type Feature = 'replies' | 'authors' | 'times';

/** The column of a table that gives each feature. */
export const FEATURE_COLUMNS: Record<Feature, string> = {
  replies: 'parent_id',
  authors: 'author',
  times: 'time',
};

export const INPUT_NEEDS: Record<Input, readonly Feature[]> = {
  single: [],
  pair: ['replies'],
  tc: ['replies'],
  'tc+t': ['replies', 'times'],
  'tc+u': ['replies', 'authors'],
  'tc+u+t': ['replies', 'authors', 'times'],
};

/** Those of `needs` that data with `features` does not meet. */
export function lacking(features: readonly Feature[], needs: readonly Feature[]): Feature[] {
  return needs.filter((need) => !features.includes(need));
}

/** From the plainest to the fullest. */
export function supportedInputs(features: readonly Feature[]): Input[] {
  return INPUTS.filter((input) => lacking(features, INPUT_NEEDS[input]).length === 0);
}

/** Marker `i` has the token id `vocab_size + i` in every input. Training adds their embedding rows. */
export const MARKERS = ['<t>', '</t>', '<o>', '</o>'] as const;
