import { UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { mask } from '@threadwise/texts';
import { contentId } from '../formats/made-ids.ts';
import { isObject, type PlacedObject } from '../json.ts';
import { holdsReplies, REPLY_LISTS } from '../nested-replies.ts';
import { quoteAll } from '../quote.ts';
import { isNested } from './cell-text.ts';
import { namesRequired, type Rules, wantedBy } from './columns.ts';
import { nestedText } from './label-lists.ts';
import { type Layout, OUTER, OUTER_CONVERSATION, remedyFor } from './layout.ts';
import { fold } from './paths-in-cells.ts';

/** From objects that hold rows, and rows that hold their replies, to rows. */

/** An object with a list under one of these is a conversation. One with `messages` is, if it is not alone in its file. */
const TURNS = ['utterances', 'turns', 'dialogue', 'dialog', 'conversation', 'conversations'];

type Fields = Record<string, unknown>;

export interface NestedRow extends PlacedObject {
  /** The row that it answers, which has come before it. */
  holder?: NestedRow;
  /** It is some row's holder. */
  holds?: boolean;
  /** It holds replies that are not read. */
  hasUnread?: boolean;
}

/** So many objects show whether they are rows, or hold them. A row may lack its text, and a page its rows. */
const DECIDING = 100;

type Whole = PlacedObject & { isAlone?: boolean };

export async function* nestedRows(
  objects: AsyncIterable<Whole>,
  columns: Rules,
  layout: Layout,
): AsyncGenerator<NestedRow> {
  const start: Whole[] = [];
  let read: ((object: Whole) => Iterable<NestedRow>) | undefined;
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

function readerFor(start: Whole[], columns: Rules, layout: Layout) {
  const areRows = start.some(
    ({ value, isAlone }) => !isAlone && isRow(value, columns) && namedLists(value, layout).length === 0,
  );
  const areHolders = !areRows && start.some((object) => listsOfRows(object, columns, layout));
  return function* (object: Whole): Generator<NestedRow> {
    const lists = areRows ? undefined : listsOfRows(object, columns, layout);
    if (lists) for (const row of rowsUnder(object, lists, columns)) yield* withReplies(row, columns, layout);
    else if (areRows || isRow(object.value, columns) || !(areHolders || isEmptyPage(object.value)))
      yield* withReplies(object, columns, layout);
  };
}

function namedLists(object: object, { rows }: Layout): string[] {
  return rows ? [rows].flat().filter((path) => objectsAt(object as Fields, path)) : [];
}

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

function isEmptyPage(object: object): boolean {
  const lists = pathsToLists(object as Fields, () => true);
  const isPlace = (key: string) =>
    [...TURNS, ...REPLY_LISTS, 'messages', 'posts', 'data', 'items', 'results'].includes(fold(key));
  return (
    lists.length === 0 &&
    Object.entries(object).some(([key, value]) => isPlace(key) && Array.isArray(value) && value.length === 0)
  );
}

/** The paths of the lists whose first member passes the test, through objects and through other lists. */
function pathsToLists(object: Fields, test: (member: Fields) => boolean): string[] {
  return Object.entries(object).flatMap(([key, value]) => {
    const members = [value].flat().filter(isObject);
    if (Array.isArray(value) && members[0] && test(members[0])) return key;
    return [...new Set(members.flatMap((member) => pathsToLists(member, test)))].map(
      (path) => `${key}.${path}`,
    );
  });
}

/** The objects at a path, each with the one that holds it. Lists on the way are gone through. Undefined if there is no such path. */
function objectsAt(object: Fields, path: string): { value: Fields; outer: Fields }[] | undefined {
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

/** The paths of an object's rows, or undefined if it holds none. */
function listsOfRows({ place, value, isAlone }: Whole, columns: Rules, layout: Layout): string[] | undefined {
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

function* rowsUnder({ place, value, isAlone }: Whole, paths: string[], columns: Rules): Generator<NestedRow> {
  let entry = 0;
  for (const path of paths) {
    const key = fold(path.split('.').at(-1)!);
    const held = groupBy(objectsAt(value as Fields, path)!, ({ outer }) => outer);
    const isConversation = TURNS.includes(key) || (key === 'messages' && (!isAlone || held.size > 1));
    for (const [outer, rows] of held) {
      const inherited = inheritedFrom(outer, columns);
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

/** Its conversation and split are the rows' own. */
function inheritedFrom(outer: Fields, { rules }: Rules): Fields {
  const { thread, split } = rules;
  const isShared = wantedBy({ rules: { ...(thread && { conversation: thread }), ...(split && { split }) } });
  const isWanted = wantedBy({ rules });
  return Object.fromEntries(
    Object.entries(outer).flatMap(([key, value]) => {
      if (isWanted(`${OUTER}.${key}`) && !Array.isArray(value)) return [[`${OUTER}.${key}`, value]];
      return !isNested(value) && isShared(key) ? [[key, value]] : [];
    }),
  );
}

/** Its id, or else one from its texts. */
function conversationOf(outer: Fields, rows: Fields[], columns: Rules): unknown {
  if ((outer.id ?? '') !== '' && !isNested(outer.id)) return outer.id;
  return contentId(JSON.stringify(rows.map((row) => mask(nestedText(row[textKey(row, columns) ?? ''])))));
}

function textKey(row: Fields, columns: Rules): string | undefined {
  return Object.keys(row).find((key) => !isNested(row[key]) && namesRequired([key], columns));
}

/** Unless data.replies names them, they are the lists with a usual name whose members have the message's own key for the text. */
function repliesOf(row: Fields, columns: Rules, layout: Layout): { paths: string[]; hasUnread?: boolean } {
  if (layout.replies === false || !('replies' in layout)) return { paths: [] };
  if (layout.replies !== undefined) return { paths: [layout.replies] };
  if (!holdsReplies(row)) return { paths: [] };
  const own = textKey(row, columns);
  const lists = Object.fromEntries(Object.entries(row).filter(([key]) => REPLY_LISTS.includes(fold(key))));
  const paths = own === undefined ? [] : pathsToLists(lists, (member) => own in member);
  return { paths, hasUnread: paths.length === 0 };
}

/** The row, after the messages above it that it holds, and before its replies. */
function* withReplies(row: NestedRow, columns: Rules, layout: Layout): Generator<NestedRow> {
  const { place, value } = row as { place: string; value: Fields };
  const above = layout.ancestors === undefined ? undefined : value[layout.ancestors];
  if (isObject(above) && !row.holder) {
    row.holder = { place: `${place}, parent`, value: above, holds: true };
    yield* withReplies(row.holder, columns, layout);
  }
  const { paths, hasUnread } = repliesOf(value, columns, layout);
  yield Object.assign(row, { hasUnread, holds: row.holds ?? paths.length > 0 });
  for (const [index, reply] of paths.flatMap((path) => objectsAt(value, path) ?? []).entries())
    yield* withReplies(
      { place: `${place}, reply ${index + 1}`, value: reply.value, holder: row },
      columns,
      layout,
    );
}
