import { memoised } from '@threadwise/lists';
import { isObject } from '../json.ts';
import { isNested } from './cell-text.ts';
import { type Rules, wantedBy } from './columns.ts';
import { type Grid, SAMPLE_ROWS } from './grid.ts';
import { soleList } from './label-lists.ts';
import type { NestedRow } from './replies-in-rows.ts';

/** So many names are enough to show in an error, and an object keyed by ids could give millions. */
const MOST_UNREAD_NAMES = 100;

/** The header is every name in any object; a nested one is like "author.id". Only cells that may be read are kept. */
export async function objectGrid(
  path: string,
  objects: AsyncIterable<NestedRow>,
  columns: Rules,
): Promise<Grid> {
  const isWanted = wantedBy(columns);
  const mayBeObject = memoised(
    wantedBy(
      {
        ...columns,
        rules: Object.fromEntries(Object.entries(columns.rules).filter(([, { list }]) => list === 'nested')),
      },
      true,
    ),
  );
  const positions = new Map<string, number>();
  const unread = new Set<string>();
  const [rows, places, sample]: [unknown[][], string[], Map<string, unknown>[]] = [[], [path], []];

  const fill = (row: unknown[], object: object, prefix: string) => {
    for (const [key, value] of Object.entries(object) as [string, unknown][]) {
      const name = prefix + key;
      if (isObject(value)) {
        fill(row, value, `${name}.`);
        if (!mayBeObject(name)) continue;
      }
      if (positions.has(name) || (!unread.has(name) && isWanted(name))) {
        if (!positions.has(name)) positions.set(name, positions.size);
        row[positions.get(name)!] = value;
      } else if (unread.has(name) || unread.size < MOST_UNREAD_NAMES) {
        unread.add(name);
        if (!isNested(value)) sample[rows.length]?.set(name, value);
      }
    }
    return row;
  };

  const [indexes, holders] = [new WeakMap<NestedRow, number>(), new Map<number, number>()];
  let nestedReplies = 0;
  for await (const object of objects) {
    if (object.hasUnread) nestedReplies++;
    if (object.holder) holders.set(rows.length, indexes.get(object.holder)!);
    if (object.holds) indexes.set(object, rows.length);
    if (rows.length < SAMPLE_ROWS) sample.push(new Map());
    rows.push(fill([], object.value, ''));
    places.push(object.place);
  }

  // "author": null stands for the whole of "author": { "id": 1 }, and is no column beside "author.id".
  const names = [...positions.keys(), ...unread];
  const isNoValue = (value: unknown) => (value ?? null) === null || (isObject(value) && !soleList(value));
  const header = names.map((name, position) =>
    names.some((other) => other.startsWith(`${name}.`)) && rows.every((row) => isNoValue(row[position]))
      ? `${name}.*`
      : name,
  );
  return { header, rows, placeOf: (index) => places[index]!, firstRow: 1, sample, holders, nestedReplies };
}
