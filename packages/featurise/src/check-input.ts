import {
  canAblate,
  type Control,
  type Feature,
  FEATURE_COLUMNS,
  type Input,
  inputNeeds,
  INPUTS,
  lacking,
  SHUFFLED,
  supportedInputs,
  UserError,
} from '@threadwise/contracts';
import type { PackedForest } from './packed-forest.ts';

export function featuresOf(forests: readonly PackedForest[]): Feature[] {
  const all = forests.map(({ messages }) => messages);
  // Blank metadata is read as such. Whether there is a column of it, only the data's summary can tell.
  const features: Feature[] = ['metadata'];
  if (all.some(({ parent }) => parent.some((row) => row >= 0))) features.push('replies');
  if (all.every(({ localId }) => !localId.includes(-1))) features.push('authors');
  if (all.every(({ minutes }) => !minutes.includes(-1))) features.push('times');
  return features;
}

/** Refuses an input that needs what the data lacks, and a control that would leave its input as it is. */
export function checkInput(input: Input, control: Control | null, features: readonly Feature[]): void {
  const missing = lacking(features, inputNeeds(input));
  if (missing.length > 0) {
    throw new UserError(
      `The input ${input} needs ${missing.join(' and ')}, which the data lacks. Add or name the column ` +
        `${missing.map((feature) => FEATURE_COLUMNS[feature]).join(' and ')}, or use an input that the data supports: ` +
        `${supportedInputs(features).join(', ')}.`,
    );
  }
  if (control && SHUFFLED[control] && !canAblate(control, input)) {
    throw new UserError(
      `The control ${control} would change nothing, since the input ${input} shows no ${SHUFFLED[control]}. Use it with ` +
        `${INPUTS.filter((other) => canAblate(control, other)).join(' or ')}.`,
    );
  }
}
