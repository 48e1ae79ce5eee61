import { UserError } from '@threadwise/contracts';
import { isObject, jsonObjects, type PlacedObject } from '../json.ts';
import { holdsReplies, REPLY_LISTS } from '../nested-replies.ts';
import { countKnown, fold, namesRequired, type Rules, wantedNames } from './columns.ts';
import type { Grid } from './grid.ts';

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
export async function* jsonRows(path: string, columns: Rules): AsyncGenerator<PlacedObject> {
  let first: PlacedObject | undefined;
  let seen = 0;
  for await (const object of jsonObjects(path)) {
    if (++seen === 1) first = object;
    else yield* seen === 2 ? [first!, object] : [object];
  }
  if (!first || seen > 1) return;
  const rows = unwrap(path, first.value as Record<string, unknown>, columns);
  yield* rows?.map((value, index) => ({ place: `${path}, entry ${index + 1}`, value })) ?? [first];
}

/** Reads each layout of pandas' to_json, and { "messages": [...] }. Undefined if the object is itself a row. */
function unwrap(path: string, whole: Record<string, unknown>, columns: Rules): object[] | undefined {
  const hasRequired = (names: string[]) => namesRequired(names, columns);
  // A server's answer may have a `message` of its own beside its rows, but no id or author.
  const isMessage = (names: string[]) =>
    hasRequired(countKnown(names, columns) > 1 ? names : names.filter((name) => fold(name) !== 'message'));
  const members = Object.entries(whole);
  const nested = members.filter((member): member is [string, object] => member[1] instanceof Object);
  const lists = nested.flatMap(([, value]) => (Array.isArray(value) && value.every(isObject) ? [value] : []));
  const tables = lists.filter(([row]) => row && hasRequired(Object.keys(row)));
  const own = members.flatMap(([name, value]) => (value instanceof Object ? [] : name));
  const refusal = new UserError(
    `${path} is one message with a list of others inside it, and either could be the table. Save all the messages as one list, each with its parent_id.`,
  );
  if (hasRequired(own)) {
    const { id } = columns.rules;
    const hasId = id && countKnown(own, { rules: { id } }) > 0;
    const inside = tables.filter((rows) => !rows.every((row) => isSpanOf(whole, row)));
    const replyLists = isMessage(own) ? REPLY_LISTS : ['replies', 'children'];
    if ((hasId && inside.length > 0) || holdsReplies(whole, replyLists)) throw refusal;
    return inside.find(([row]) => countKnown(Object.keys(row!), columns) > countKnown(own, columns));
  }

  const { columns: names, data } = whole;
  if (Array.isArray(names) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((values) => Object.fromEntries(names.map((name, at) => [String(name), values[at]])));
  }
  if (nested.length === members.length && hasRequired(Object.keys(whole)) && lists.length < members.length) {
    const keys = new Set(nested.flatMap(([, cells]) => Object.keys(cells)));
    const cell = (cells: object, key: string) => (cells as Record<string, unknown>)[key];
    return [...keys].map((key) =>
      Object.fromEntries(nested.map(([name, cells]) => [name, cell(cells, key)])),
    );
  }
  // As in { "post": {...}, "comments": [...] }.
  if (holdsReplies(whole) && nested.some(([, value]) => isMessage(Object.keys(value)))) throw refusal;
  if (tables.length === 1 || lists.length === 1) return tables[0] ?? lists[0];
  const rows = Object.values(whole);
  return rows.every(isObject) ? rows : undefined;
}

/** As annotation tools give a text's tokens. A transcript's segments have a start too, but in seconds. */
function isSpanOf({ text }: { text?: unknown }, span: { text?: unknown; start?: unknown }): boolean {
  const start = Number(span.start);
  return (
    typeof text === 'string' &&
    typeof span.text === 'string' &&
    start >= 0 &&
    text.startsWith(span.text, start)
  );
}
