import type { Ingredients } from '@threadwise/store';
import { someOf } from '@threadwise/texts';

const LONGEST_VALUE = 40;

export interface Difference {
  path: string[];
  before: unknown;
  after: unknown;
}

/**
 * Names each part of a task's key that differs from an earlier one's. `names` is the task's input structure, with
 * what a person calls each file in place of its digest.
 */
export function describeChanges(before: Ingredients, after: Ingredients, names: unknown): string {
  const settings = differences(before.settings, after.settings).map(describeSetting);
  const inputs = differences(before.inputs, after.inputs).map(({ path }) => {
    const name = path.reduce((branch, key) => (isBranch(branch) ? branch[key] : undefined), names);
    return typeof name === 'string' ? name : path.join('.');
  });
  return [
    before.code !== after.code && `the code of ${after.kind} or one of its libraries changed`,
    settings.length > 0 && `settings changed: ${someOf(settings)}`,
    inputs.length > 0 && `inputs changed: ${someOf([...new Set(inputs)])}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function differences(before: unknown, after: unknown, path: string[] = []): Difference[] {
  if (!isBranch(before) || !isBranch(after)) return before === after ? [] : [{ path, before, after }];
  const [earlier, later] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...later.keys(), ...earlier.keys()])].flatMap((key) =>
    differences(earlier.get(key), later.get(key), [...path, key]),
  );
}

function describeSetting({ path, before, after }: Difference): string {
  const values = [before, after].map((value) => (value === undefined ? 'unset' : JSON.stringify(value)));
  const fits = values.every(({ length }) => length <= LONGEST_VALUE);
  return path.join('.') + (fits ? ` (${values.join(' -> ')})` : '');
}

function isBranch(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
