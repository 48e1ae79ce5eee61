import { UserError } from '@threadwise/contracts';
import type { IngestSettings, Reader } from '../corpus.ts';
import { requireFile } from '../files.ts';
import { tidyLabel } from '../labels.ts';
import { mergeRows, type Row } from '../repeated-ids.ts';
import type { Columns } from '../table/columns.ts';
import { clearMissingMarkers } from '../table/missing-markers.ts';
import { readRecords, type TableRecord } from '../table/records.ts';
import { readTimes } from '../table/times.ts';
import {
  checkLength,
  knownAuthor,
  MAX_TEXT_LENGTH,
  MAX_VALUE_LENGTH,
  readId,
  readSplit,
  withoutPointZero,
} from '../values.ts';

export interface TableInputs {
  table: string;
}

type Field = keyof NonNullable<IngestSettings['columns']>;

const SYNONYMS: Record<Field, string> = {
  id: 'message_id comment_id post_id tweet_id status_id',
  parent_id:
    'parent reply_to reply_to_id in_reply_to in_reply_to_id in_reply_to_status_id in_reply_to_tweet_id parent_comment_id parent_message_id parent_post_id',
  author: 'author_id author_name user user_id username screen_name speaker',
  time: 'timestamp created_at created_utc created posted_at date datetime',
  text: 'body content message comment full_text tweet',
  label: 'stance class category annotation',
  split: 'set subset partition',
};

/** The plain message table: a row for each message. */
export const table: Reader<TableInputs> = {
  settings: ['columns', 'dates', 'timeUnit'],
  recognises: (_, isFolder) => !isFolder,
  locate: async ({ path }) => ({ table: await requireFile(path, 'data.path to a CSV or JSON Lines file') }),

  async read({ table: path }, settings, repairs) {
    const records = await readRecords(path, messageColumns(settings), repairs);
    if (records.length === 0)
      throw new UserError(`${path} has a header but no rows. Add a row for each message.`);
    if (records.every(({ cells }) => cells.text === '')) {
      throw new UserError(`${path}: every text is blank. Name the right column in data.columns.text.`);
    }
    records.forEach(checkLengths);
    // Where some ids are like 1.2 or 1,001, the zeros of 1.0 are part of the id.
    const dotted = records.some(({ cells }) => /^\d+[.,]0*[1-9]\d*$/.test(cells.id));
    const rows = records.map((record) => readRow(record, dotted));
    clearMissingMarkers(rows, repairs);

    const cells = records.map(({ place, cells }) => ({ place, value: cells.time }));
    const starts = cells.filter((_, index) => rows[index]!.parent === null);
    const fromZero = starts.length > 0 && starts.every(({ value }) => withoutPointZero(value) === '0');
    readTimes(cells, { ...settings, fromZero }, repairs).forEach((time, index) => (rows[index]!.time = time));
    return mergeRows(path, rows, repairs);
  },
};

function messageColumns({ columns = {} }: IngestSettings): Columns<Field> {
  const rules = (Object.keys(SYNONYMS) as Field[]).map((field) => [
    field,
    {
      required: ['id', 'text', 'label'].includes(field),
      synonyms: SYNONYMS[field].split(' '),
      named: columns[field],
    },
  ]);
  return {
    rules: Object.fromEntries(rules) as Columns<Field>['rules'],
    remedy: (field) => `Call the right column ${field}, or name it in data.columns.${field}.`,
  };
}

function checkLengths({ place, cells }: TableRecord<Field>): void {
  for (const [field, value] of Object.entries(cells)) {
    checkLength(value, field === 'text' ? MAX_TEXT_LENGTH : MAX_VALUE_LENGTH, field, place);
  }
}

function readRow({ place, cells }: TableRecord<Field>, dotted: boolean): Row {
  if (cells.id === '')
    throw new UserError(`${place}: the id is blank. Give the message an id, or remove the row.`);
  const idIn = (field: 'id' | 'parent_id') => {
    const id = readId(cells[field], field, place);
    return dotted ? cells[field] : id;
  };
  return {
    place,
    id: idIn('id'),
    parent: idIn('parent_id') || null,
    author: knownAuthor(readId(cells.author, 'author', place)),
    time: null,
    text: cells.text,
    label: tidyLabel(cells.label) || null,
    split: readSplit(cells.split, place),
  };
}
