import type { Feature } from './inputs.ts';

export interface StructureFeature {
  /** As a sentence calls it. */
  what: string;
  needs: Feature;
  /** The least measure of each of its values, rising, and how a sentence says that value after "When". */
  values: [least: number, words: string][];
}

const whether = (yes: string, no: string): StructureFeature => ({
  what: `whether ${yes}`,
  needs: 'authors',
  values: [
    [0, no],
    [1, yes],
  ],
});

const counted = (
  what: string,
  needs: Feature,
  steps: number[],
  say: (amount: string) => string,
): StructureFeature => ({
  what,
  needs,
  values: steps.map((least, i) => {
    const most = (steps[i + 1] ?? Infinity) - 1;
    return [
      least,
      say(most === least ? `${least}` : most === Infinity ? `${least} or more` : `${least} to ${most}`),
    ];
  }),
});

const elapsed = (since: string): StructureFeature => ({
  what: `the time since ${since}`,
  needs: 'times',
  values: (
    [
      [0, 'under 2 minutes'],
      [2, '2 to 10 minutes'],
      [10, '10 to 60 minutes'],
      [60, '1 to 6 hours'],
      [360, '6 to 24 hours'],
      [1440, '1 to 7 days'],
      [10_080, 'a week or more'],
    ] as const
  ).map(([least, span]) => [least, `the message comes ${span} after ${since}`]),
});

/**
 * What the structure model reads of a chain. "The two" are the message's author and its parent's. A stored model's
 * weights follow this order, so a change needs a new version of its format.
 */
export const STRUCTURE_FEATURES = {
  depth: counted(
    'how deep the message is',
    'replies',
    [0, 1, 2, 3, 4, 6, 10, 20],
    (n) => `the message's depth is ${n}`,
  ),
  wroteParent: whether('the author also wrote the parent', 'someone else wrote the parent'),
  wroteGrandparent: whether(
    'the author wrote the message that the parent answers',
    'the parent answers someone else',
  ),
  wroteInitial: whether('the author started the thread', 'someone else started the thread'),
  answersStarter: whether(
    "the parent's author started the thread",
    "the parent's author did not start the thread",
  ),
  parentContinues: whether(
    'the parent follows a message by its own author',
    'the parent follows another author',
  ),
  turns: counted('the number of turns', 'authors', [1, 2, 3, 4, 6, 11], (n) => `the count of turns is ${n}`),
  users: counted('the number of authors', 'authors', [1, 2, 3, 4, 6], (n) => `the count of authors is ${n}`),
  earlierMessages: counted(
    'how often the author has written before',
    'authors',
    [0, 1, 2, 3, 6],
    (n) => `the author's earlier messages in the chain number ${n}`,
  ),
  exchanges: counted(
    'how often the two authors have answered each other',
    'authors',
    [0, 1, 2, 3, 6],
    (n) => `the two authors' earlier exchanges number ${n}`,
  ),
  otherPath: {
    what: 'how the two authors are linked through others',
    needs: 'authors',
    values: [
      [0, 'no third person links the two authors'],
      [2, 'both authors have had an exchange with the same third person'],
      [3, 'the two authors are linked only through two others'],
      [4, 'the two authors are linked only through three others or more'],
    ],
  },
  sinceParent: elapsed('the parent'),
  sinceStart: elapsed('the start of the thread'),
} satisfies Record<string, StructureFeature>;

export type StructureFeatureName = keyof typeof STRUCTURE_FEATURES;

export const STRUCTURE_FEATURE_NAMES = Object.keys(STRUCTURE_FEATURES) as StructureFeatureName[];

export const STRUCTURE_NEEDS: readonly Feature[] = ['replies', 'authors', 'times'];

/** Depth alone is not worth a model. */
export function hasStructure(features: readonly Feature[]): boolean {
  return features.includes('replies') && (features.includes('authors') || features.includes('times'));
}
