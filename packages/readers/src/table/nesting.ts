import { UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { mask } from '@threadwise/texts';
import { contentId } from '../formats/made-ids.ts';
import { isObject, type PlacedObject } from '../json.ts';
import { REPLY_LISTS } from '../nested-replies.ts';
import { quoteAll } from '../quote.ts';
import { isNested } from './cell-text.ts';
import { type Rules, wantedBy } from './columns.ts';
import { nestedText } from './label-lists.ts';
import { type Layout, OUTER, OUTER_CONVERSATION, remedyFor } from './layout.ts';
import { type Fields, isRow, keyOfText, objectsAt, pathsToLists } from './object-parts.ts';
import { fold } from './paths-in-cells.ts';
import { type NestedRow, repliesOf, withReplies } from './replies-in-rows.ts';

/** From objects that hold rows to those rows. */

/** An object with a list under one of these is a conversation. One with `messages` is, if it is not alone in its file. */
const TURNS = ['utterances', 'turns', 'dialogue', 'dialog', 'conversation', 'conversations'];

/** So many objects show whether they are rows, or hold them. A row may lack its text, and a page its rows. */
const DECIDING = 100;

export async function* nestedRows(
  objects: AsyncIterable<PlacedObject>,
  columns: Rules,
  layout: Layout,
): AsyncGenerator<NestedRow> {
  const start: PlacedObject[] = [];
  let read: ((object: PlacedObject) => Iterable<NestedRow>) | undefined;
  for await (const object of objects) {
    if (read) yield* read(object);
    else if (start.push(object) === DECIDING) {
      read = readerFor(start, columns, layout);
      for (const first of start.splice(0)) yield* read(first);
    }
  }
  read ??= readerFor(start, columns, layout);
  for (const first of start) yield* read(first);
}

function readerFor(start: PlacedObject[], columns: Rules, layout: Layout) {
  const areRows = start.some(
    ({ value, isAlone }) => !isAlone && isRow(value, columns) && namedLists(value, layout).length === 0,
  );
  const areHolders = !areRows && start.some((object) => listsOfRows(object, columns, layout));
  const inherit = inheritance(columns);
  return function* (object: PlacedObject): Generator<NestedRow> {
    const lists = areRows ? undefined : listsOfRows(object, columns, layout);
    if (lists)
      for (const row of rowsUnder(object, lists, columns, inherit)) yield* withReplies(row, columns, layout);
    else if (areRows || isRow(object.value, columns) || !(areHolders || isEmptyPage(object.value)))
      yield* withReplies(object, columns, layout);
  };
}

function namedLists(object: object, { rows }: Layout): string[] {
  return rows ? [rows].flat().filter((path) => objectsAt(object as Fields, path)) : [];
}

function isEmptyPage(object: object): boolean {
  const lists = pathsToLists(object as Fields, () => true);
  const isPlace = (key: string) =>
    [...TURNS, ...REPLY_LISTS, 'messages', 'posts', 'data', 'items', 'results'].includes(fold(key));
  return (
    lists.length === 0 &&
    Object.entries(object).some(([key, value]) => isPlace(key) && Array.isArray(value) && value.length === 0)
  );
}

/** The paths of an object's rows, or undefined if it holds none. */
function listsOfRows(
  { place, value, isAlone }: PlacedObject,
  columns: Rules,
  layout: Layout,
): string[] | undefined {
  if (layout.rows === false) return undefined;
  const whole = value as Fields;
  const named = namedLists(whole, layout);
  if (named.length > 0) return named;
  const isItself = isRow(whole, columns);
  if (isItself && !isAlone) return undefined;

  const replies = isItself ? repliesOf(whole, columns, layout).paths : [];
  const tables = pathsToLists(whole, (member) => isRow(member, columns)).filter(
    (path) => !replies.includes(path) && !(isItself && path.includes('.')),
  );
  // An object beside a list counts, or the post in { "post": {...}, "comments": [...] } would be lost.
  const hasOther = isItself || Object.values(whole).some((part) => isObject(part) && isRow(part, columns));
  if (tables.length === 0) {
    // The error can then show the names in the rows.
    const lists = Object.keys(whole).filter((key) => Array.isArray(whole[key]) && isObject(whole[key][0]));
    return isAlone && !hasOther && lists.length === 1 ? lists : undefined;
  }
  if (tables.length === 1 && !hasOther) return tables;
  const values = 'the key of the rows, or a list of keys (false if the object is the one row)';
  const remedy = remedyFor(layout, 'rows', values, 'save all the rows as one list');
  throw new UserError(
    `${place}: the list under ${quoteAll(tables)} is not the only part that could be the table. ${remedy}`,
  );
}

function* rowsUnder(
  { place, value, isAlone }: PlacedObject,
  paths: string[],
  columns: Rules,
  inherit: (outer: Fields) => Fields,
): Generator<NestedRow> {
  let entry = 0;
  for (const path of paths) {
    const key = fold(path.split('.').at(-1)!);
    const held = groupBy(objectsAt(value as Fields, path)!, ({ outer }) => outer);
    const isConversation = TURNS.includes(key) || (key === 'messages' && (!isAlone || held.size > 1));
    for (const [outer, rows] of held) {
      const inherited = inherit(outer);
      if (isConversation)
        inherited[OUTER_CONVERSATION] ??= conversationOf(
          outer,
          rows.map(({ value }) => value),
          columns,
        );
      for (const row of rows)
        yield { place: `${place}, entry ${++entry}`, value: { ...inherited, ...row.value } };
    }
  }
}

/** From an object to the fields that its rows get. Its conversation and split are the rows' own. */
function inheritance({ rules }: Rules): (outer: Fields) => Fields {
  const { thread, split } = rules;
  const isShared = wantedBy({ rules: { ...(thread && { conversation: thread }), ...(split && { split }) } });
  const isWanted = wantedBy({ rules });
  return (outer) =>
    Object.fromEntries(
      Object.entries(outer).flatMap(([key, value]) => {
        if (isWanted(`${OUTER}.${key}`) && !Array.isArray(value)) return [[`${OUTER}.${key}`, value]];
        return !isNested(value) && isShared(key) ? [[key, value]] : [];
      }),
    );
}

/** Its id, or else one from its texts. */
function conversationOf(outer: Fields, rows: Fields[], columns: Rules): unknown {
  if ((outer.id ?? '') !== '' && !isNested(outer.id)) return outer.id;
  return contentId(JSON.stringify(rows.map((row) => mask(nestedText(row[keyOfText(row, columns) ?? ''])))));
}
