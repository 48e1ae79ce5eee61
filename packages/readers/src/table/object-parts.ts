import { isObject } from '../json.ts';
import { isNested } from './cell-text.ts';
import { namesRequired, type Rules } from './columns.ts';

/** What an object of JSON or Parquet is, and holds. */

export type Fields = Record<string, unknown>;

/** Its keys, and those of the objects inside it. */
function namesIn(object: object, prefix = ''): string[] {
  return Object.entries(object).flatMap(([key, value]) =>
    isObject(value) ? namesIn(value, `${prefix}${key}.`) : prefix + key,
  );
}

export function isRow(object: object, columns: Rules): boolean {
  // A list of objects under a name such as "content" or "comment" is no text, unless they are its pieces.
  const holdsRows = (name: string) =>
    [(object as Fields)[name]].flat().some((member) => isObject(member) && !('type' in member));
  return namesRequired(
    namesIn(object).filter((name) => !holdsRows(name)),
    columns,
  );
}

export function keyOfText(row: Fields, columns: Rules): string | undefined {
  return Object.keys(row).find((key) => !isNested(row[key]) && namesRequired([key], columns));
}

/** The paths of the lists whose first member passes the test, through objects and through other lists. */
export function pathsToLists(object: Fields, test: (member: Fields) => boolean): string[] {
  return Object.entries(object).flatMap(([key, value]) => {
    const members = [value].flat().filter(isObject);
    if (Array.isArray(value) && members[0] && test(members[0])) return key;
    return [...new Set(members.flatMap((member) => pathsToLists(member, test)))].map(
      (path) => `${key}.${path}`,
    );
  });
}

/** The objects at a path, each with the one that holds it. Lists on the way are gone through. Undefined if there is no such path. */
export function objectsAt(object: Fields, path: string): { value: Fields; outer: Fields }[] | undefined {
  if (Object.hasOwn(object, path) && isNested(object[path]))
    return [object[path]]
      .flat()
      .filter(isObject)
      .map((value) => ({ value, outer: object }));
  const [, key, rest] = /^([^.]+)\.(.+)$/.exec(path) ?? [];
  if (key === undefined || !Object.hasOwn(object, key)) return undefined;
  const found = [object[key]]
    .flat()
    .filter(isObject)
    .map((member) => objectsAt(member, rest!));
  if (!found.some(Boolean)) return undefined;
  // An object that is no member of a list is a part of the one around it.
  const part = object[key];
  const whole = isObject(part) && { ...object, ...part };
  return found
    .flatMap((own) => own ?? [])
    .map(({ value, outer }) => ({ value, outer: outer === part ? (whole as Fields) : outer }));
}
