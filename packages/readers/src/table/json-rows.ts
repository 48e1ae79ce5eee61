import { isObject, jsonObjects, type PlacedObject } from '../json.ts';
import { isNested } from './cell-text.ts';
import { namesRequired, type Rules } from './columns.ts';
import type { Layout } from './layout.ts';
import { isRow } from './object-parts.ts';

/** The objects of JSON Lines or of a JSON list, or the rows of one object in a layout of pandas. */
export async function* jsonRows(path: string, columns: Rules, layout: Layout): AsyncGenerator<PlacedObject> {
  let first: PlacedObject | undefined;
  let seen = 0;
  for await (const object of jsonObjects(path)) {
    if (++seen === 1) first = object;
    else yield* seen === 2 ? [first!, object] : [object];
  }
  if (!first || seen > 1) return;

  const whole = first.value as Record<string, unknown>;
  const isNamed =
    layout.rows === false || [layout.rows ?? []].flat().some((key) => key.split('.')[0]! in whole);
  const isOfLists = Object.values(whole).every((value) => Array.isArray(value) && value.every(isObject));
  const hasText = namesRequired(
    Object.keys(whole).filter((key) => !isNested(whole[key])),
    columns,
  );
  const rows = isNamed || isOfLists || hasText ? undefined : pandasRows(whole, columns);
  yield* (
    rows?.map((value, index) => ({ place: `${path}, entry ${index + 1}`, value })) ?? [
      { place: path, value: whole, isAlone: true },
    ]
  );
}

/** The layouts that to_json calls split, columns and index. Query tools write the first with `rows` for `data`. */
function pandasRows(whole: Record<string, unknown>, columns: Rules): object[] | undefined {
  const { columns: names, rows, data = rows } = whole;
  if (Array.isArray(names) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((values) => Object.fromEntries(names.map((name, at) => [String(name), values[at]])));
  }
  const members = Object.values(whole);
  if (members.every((cells) => cells instanceof Object) && namesRequired(Object.keys(whole), columns)) {
    const keys = new Set(members.flatMap((cells) => Object.keys(cells)));
    const entries = Object.entries(whole) as [string, Record<string, unknown>][];
    return [...keys].map((key) => Object.fromEntries(entries.map(([name, cells]) => [name, cells[key]])));
  }
  return members.every(isObject) && !isRow(whole, columns) && members.some((member) => isRow(member, columns))
    ? members
    : undefined;
}
