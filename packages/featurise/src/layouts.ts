import {
  type Control,
  type Feature,
  FEATURE_COLUMNS,
  type Input,
  INPUT_NEEDS,
  INPUTS,
  lacking,
  supportedInputs,
  UserError,
} from '@threadwise/contracts';
import type { PackedForest } from './packed-forest.ts';

/** The kinds of prefix, named after the feature of the data that each shows. */
export type PrefixKind = Exclude<Feature, 'replies'>;

export interface Layout {
  /** How many claims are read, counting back from the target. */
  claims: number;
  prefixes: readonly PrefixKind[];
}

export const LAYOUTS: Record<Input, Layout> = {
  single: { claims: 1, prefixes: [] },
  pair: { claims: 2, prefixes: [] },
  tc: { claims: Infinity, prefixes: [] },
  'tc+t': { claims: Infinity, prefixes: ['times'] },
  'tc+u': { claims: Infinity, prefixes: ['authors'] },
  'tc+u+t': { claims: Infinity, prefixes: ['times', 'authors'] },
};

/** The prefix that each control takes from another item. */
export const SHUFFLED: Record<Control, PrefixKind | null> = {
  'shuffled-authors': 'authors',
  'shuffled-times': 'times',
  'no-text': null,
};

export function featuresOf(forests: readonly PackedForest[]): Feature[] {
  const all = forests.map(({ messages }) => messages);
  const features: Feature[] = [];
  if (all.some(({ parent }) => parent.some((row) => row >= 0))) features.push('replies');
  if (all.every(({ localId }) => !localId.includes(-1))) features.push('authors');
  if (all.every(({ minutes }) => !minutes.includes(-1))) features.push('times');
  return features;
}

/** Refuses an input that needs what the data lacks, and a control that would leave its input as it is. */
export function checkInput(input: Input, control: Control | null, features: readonly Feature[]): void {
  const missing = lacking(features, INPUT_NEEDS[input]);
  if (missing.length > 0) {
    throw new UserError(
      `The input ${input} needs ${missing.join(' and ')}, which the data lacks. Add or name the column ` +
        `${missing.map((feature) => FEATURE_COLUMNS[feature]).join(' and ')}, or use an input that the data supports: ` +
        `${supportedInputs(features).join(', ')}.`,
    );
  }
  const shuffled = control && SHUFFLED[control];
  if (shuffled && !LAYOUTS[input].prefixes.includes(shuffled)) {
    throw new UserError(
      `The control ${control} would change nothing, since the input ${input} shows no ${shuffled}. Use it with ` +
        `${INPUTS.filter((other) => LAYOUTS[other].prefixes.includes(shuffled)).join(' or ')}.`,
    );
  }
}
