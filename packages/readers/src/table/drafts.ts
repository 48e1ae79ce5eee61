import { type Split, UserError } from '@threadwise/contracts';
import type { Row } from '../repeated-ids.ts';
import {
  checkLength,
  type ColumnsKey,
  isOn,
  knownAuthor,
  MAX_VALUE_LENGTH,
  readId,
  readSplit,
  withoutPointZero,
} from '../values.ts';
import type { Table } from './grid.ts';
import type { Field } from './message-columns.ts';

/** A row on its way to being a message. Its id is '' until one is made, and its time and label are not yet read. */
export interface Draft extends Row {
  cells: Partial<Record<Field, string>>;
  /** The row that it is a nested reply to. */
  holder?: Draft;
  /** The split that its whole file belongs to. */
  part: Split | null;
}

const SHORT = [
  'id',
  'author',
  'author_name',
  'time',
  'date',
  'split',
  'post_id',
  'conversation',
  'scope',
  'parent_key',
  'annotator',
  'position',
  'meta',
] as const;

export function draftRows(
  { records, found, file }: Table<string>,
  part: Split | null,
  key: ColumnsKey,
): Draft[] {
  const hasHolders = records.some(({ holder }) => holder);
  const drafts = records.map(
    ({ place, row, cells }: Pick<Draft, 'place' | 'cells'> & { row: number }): Draft => {
      for (const field of SHORT) checkLength(cells[field] ?? '', MAX_VALUE_LENGTH, field, place);
      if (found.has('id') && cells.id === '' && !hasHolders) {
        throw new UserError(`${place}: the id is blank. Give the message an id, or remove the row.`);
      }
      const names = cells.author_name
        ? cells.author_name.split('\n').flatMap((name) => knownAuthor(name) ?? [])
        : undefined;
      return {
        place,
        origin: { file, row },
        cells,
        part,
        id: cells.id ?? '',
        parent:
          found.has('is_reply') && !isOn(withoutPointZero(cells.is_reply!))
            ? null
            : (cells.parent_id ?? '') || null,
        author: knownAuthor(readId(cells.author ?? '', 'author', place)),
        names,
        time: null,
        meta: found.has('meta') ? (cells.meta ?? '') : undefined,
        text: cells.text ?? '',
        annotator: (cells.annotator ?? '') || undefined,
        label: (found.has('label') && cells.label) || null,
        split: part ?? readSplit(cells.split ?? '', place, key),
      };
    },
  );
  if (!hasHolders) return drafts;
  const ofRecord = new Map(records.map((record, index) => [record, drafts[index]!]));
  for (const [{ holder }, draft] of ofRecord) draft.holder = holder && ofRecord.get(holder);
  return drafts;
}

/** Reads 12.0 as 12, and refuses ids that were rounded. */
export function settleIds(rows: Draft[]): void {
  // Where some ids are like 1.2 or 1,001, the zeros of 1.0 are part of the id.
  const dotted = rows.some(({ id }) => /^\d+[.,]0*[1-9]\d*$/.test(id));
  const settle = (written: string, name: string, place: string) => {
    const id = readId(written, name, place);
    return dotted ? written : id;
  };
  for (const row of rows) {
    row.id = settle(row.id, 'id', row.place);
    row.parent &&= settle(row.parent, 'parent_id', row.place);
  }
}

/** Chat logs keep the date apart from the time of day. A workbook's date comes with a midnight of its own. */
export function timeOf({ cells: { time = '', date = '' } }: Draft): string {
  return date !== '' && /^\d\d?:\d\d/.test(time) ? `${date.replace('T00:00:00.000Z', '')} ${time}` : time;
}

/** Whether every initial claim has the time 0, so that times are offsets. */
export function startsAtZero(rows: Draft[]): boolean {
  const starts = rows.filter(({ parent }) => parent === null);
  return starts.length > 0 && starts.every(({ cells }) => withoutPointZero(cells.time ?? '') === '0');
}

/** Lets go of the cells, which would otherwise be held for as long as the message. */
export function finished(draft: Draft): Row {
  const {
    place,
    origin,
    id,
    parent,
    conversation,
    author,
    names,
    time,
    meta,
    text,
    label,
    votes,
    annotator,
    split,
  } = draft;
  return {
    place,
    origin,
    id,
    parent,
    conversation,
    author,
    names,
    time,
    meta,
    text,
    label,
    votes,
    annotator,
    split,
  };
}
