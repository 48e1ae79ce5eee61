import { isObject } from '../json.ts';

/** A column's name may lead on into the lists and objects of its cells, as annotations.*.result.0.value does. */

/** Stands for any one key in the names that a tool's entry gives, and at the end of one for several too. */
export const ANY_NAME = '<name>';

/** "Parent ID", "parent_id", "parentId" and the nested "parent.id" are one name. */
export function fold(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_.-]/g, '');
}

export function isCalled(column: string, name: string): boolean {
  if (!name.includes(ANY_NAME)) return fold(column) === fold(name);
  const [keys, wanted] = [column.split('.'), name.split('.')];
  return (
    (keys.length === wanted.length || (keys.length > wanted.length && wanted.at(-1) === ANY_NAME)) &&
    wanted.every((key, i) => key === ANY_NAME || fold(key) === fold(keys[i]!))
  );
}

/** What is left of `name` after the column, if it starts with that. */
export function stepsAfter(column: string, name: string): string[] | undefined {
  const keys = name.split('.');
  for (let taken = keys.length - 1; taken > 0; taken--)
    if (isCalled(column, keys.slice(0, taken).join('.'))) return keys.slice(taken);
  return undefined;
}

/** In a list, a step is a number, * for every member, or key=value for some. Those under the first * stay apart, as votes must. */
export function follow(value: unknown, steps: readonly string[], isInList = false): unknown {
  const [step, ...rest] = steps;
  if (step === undefined) return value;
  if (!Array.isArray(value))
    return isObject(value) && Object.hasOwn(value, step) ? follow(value[step], rest, isInList) : undefined;
  if (/^\d+$/.test(step)) return follow(value[Number(step)], rest, isInList);

  const [, key, wanted] = /^([^=]+)=(.*)$/.exec(step) ?? [];
  if (key === undefined && step !== '*') return undefined;
  const members = value.filter(
    (member) => key === undefined || (isObject(member) && String(member[key]) === wanted),
  );
  const found = members.map((member) => follow(member, rest, true) ?? null);
  if (isInList) return valuesIn(found);
  if (key === undefined) return found.map((member) => (Array.isArray(member) ? valuesIn(member) : member));
  return valuesIn(found).length > 0 ? valuesIn(found) : undefined;
}

/** The steps with each key that the cells have for a <name>, or each value for a key=<name>. */
export function withEachName(cells: unknown[], steps: string[]): string[][] {
  const at = steps.findIndex((step) => step.endsWith(ANY_NAME));
  if (at < 0) return [steps];
  const [before, start] = [steps.slice(0, at), steps[at]!.slice(0, -ANY_NAME.length)];
  const namesIn = (cell: unknown) =>
    start === ''
      ? valuesIn(follow(cell, before)).filter(isObject).flatMap(Object.keys)
      : valuesIn(follow(cell, [...before, '*', start.slice(0, -1)])).map(String);
  return [...new Set(cells.flatMap(namesIn))].sort().map((name) => steps.with(at, start + name));
}

export function valuesIn(found: unknown): unknown[] {
  return [found].flat(Infinity).filter((value) => (value ?? null) !== null);
}
