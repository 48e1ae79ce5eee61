// A file of one JSON object is in a layout of pandas, or else its table is the one part that names a required column.
import { UserError } from '@threadwise/contracts';
import { isObject, jsonObjects, type PlacedObject } from '../json.ts';
import { holdsReplies } from '../nested-replies.ts';
import { quoteAll } from '../quote.ts';
import { fold, namesRequired, type Rules, wantedNames } from './columns.ts';
import type { Grid } from './grid.ts';
import { type Layout, remedyFor } from './layout.ts';

/** So many names are enough to show in an error, and an object keyed by ids could give millions. */
const MOST_UNREAD_NAMES = 100;

/** The header is every name in any object; a nested one is like "author.id". Only cells that may be read are kept. */
export async function objectGrid(
  path: string,
  objects: AsyncIterable<PlacedObject>,
  columns: Rules,
): Promise<Grid> {
  const wanted = new Set(wantedNames(columns));
  const positions = new Map<string, number>();
  const unread = new Set<string>();
  const [rows, places]: [unknown[][], string[]] = [[], [path]];
  const fill = (row: unknown[], object: object, prefix: string) => {
    for (const [key, value] of Object.entries(object) as [string, unknown][]) {
      const name = prefix + key;
      if (isObject(value)) fill(row, value, `${name}.`);
      else if (unread.has(name)) continue;
      else if (positions.has(name) || wanted.has(fold(name))) {
        if (!positions.has(name)) positions.set(name, positions.size);
        row[positions.get(name)!] = value;
      } else if (unread.size < MOST_UNREAD_NAMES) unread.add(name);
    }
    return row;
  };
  let nestedReplies = 0;
  for await (const { place, value } of objects) {
    if (holdsReplies(value)) nestedReplies++;
    rows.push(fill([], value, ''));
    places.push(place);
  }

  // "author": null stands for the whole of "author": { "id": 1 }, and is no column beside "author.id".
  const names = [...positions.keys(), ...unread];
  const header = names.map((name, position) =>
    names.some((other) => other.startsWith(`${name}.`)) &&
    rows.every((row) => (row[position] ?? null) === null)
      ? `${name}.*`
      : name,
  );
  return { header, rows, placeOf: (index) => places[index]!, firstRow: 1, nestedReplies };
}

/** The rows of JSON Lines, of a JSON list, or of one object that holds a whole table. */
export async function* jsonRows(path: string, columns: Rules, layout: Layout): AsyncGenerator<PlacedObject> {
  let first: PlacedObject | undefined;
  let seen = 0;
  for await (const object of jsonObjects(path)) {
    if (++seen === 1) first = object;
    else yield* seen === 2 ? [first!, object] : [object];
  }
  if (!first || seen > 1) return;
  const rows = unwrap(path, first.value as Record<string, unknown>, columns, layout);
  yield* rows?.map((value, index) => ({ place: `${path}, entry ${index + 1}`, value })) ?? [first];
}

/** The rows inside an object, or undefined if it is itself a row. */
function unwrap(
  path: string,
  whole: Record<string, unknown>,
  columns: Rules,
  layout: Layout,
): object[] | undefined {
  if (layout.rows === false) return undefined;
  const keys = Object.keys(whole);
  const lists = keys.filter((key) => Array.isArray(whole[key]) && whole[key].every(isObject));
  const rowsAt = (key: string) => whole[key] as object[];
  if (layout.rows !== undefined && lists.includes(layout.rows)) return rowsAt(layout.rows);
  const isRow = namesRequired(
    keys.filter((key) => !(whole[key] instanceof Object)),
    columns,
  );
  const ofPandas = isRow || lists.length === keys.length ? undefined : pandasRows(whole, columns);
  if (ofPandas) return ofPandas;

  // An object beside a list counts, or the post in { "post": {...}, "comments": [...] } would be lost.
  const parts = keys.filter((key) => {
    const [first] = [whole[key]].flat();
    return isObject(first) && namesRequired(Object.keys(first), columns);
  });
  const tables = isRow || parts.length > 0 ? lists.filter((key) => parts.includes(key)) : lists;
  if (tables.length === 0) return undefined;
  if (!isRow && tables.length === 1 && parts.length <= 1) return rowsAt(tables[0]!);
  const values = 'the key of the rows (false if the object is the one row)';
  const remedy = remedyFor(layout, 'rows', values, 'save all the rows as one list');
  throw new UserError(
    `${path}: the list under ${quoteAll(tables)} is not the only part that could be the table. ${remedy}`,
  );
}

/** The layouts that to_json calls split, columns and index. */
function pandasRows(whole: Record<string, unknown>, columns: Rules): object[] | undefined {
  const { columns: names, data } = whole;
  if (Array.isArray(names) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((values) => Object.fromEntries(names.map((name, at) => [String(name), values[at]])));
  }
  const members = Object.values(whole);
  if (members.every((cells) => cells instanceof Object) && namesRequired(Object.keys(whole), columns)) {
    const keys = new Set(members.flatMap((cells) => Object.keys(cells)));
    const entries = Object.entries(whole) as [string, Record<string, unknown>][];
    return [...keys].map((key) => Object.fromEntries(entries.map(([name, cells]) => [name, cells[key]])));
  }
  return members.every(isObject) ? members : undefined;
}
