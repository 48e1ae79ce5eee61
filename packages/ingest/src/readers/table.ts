import { type Split, UserError } from '@threadwise/contracts';
import type { IngestSettings, Reader } from '../corpus.ts';
import { readText, requireFile } from '../files.ts';
import { tidyLabel } from '../labels.ts';
import { quote } from '../quote.ts';
import { count } from '../repairs.ts';
import { mergeRows, type Row } from '../repeated-ids.ts';
import type { Columns } from '../table/columns.ts';
import { type TableRecord, textRecords } from '../table/records.ts';
import { readTimes } from '../table/times.ts';
import {
  checkLength,
  knownAuthor,
  MAX_TEXT_LENGTH,
  MAX_VALUE_LENGTH,
  readId,
  spellsMissing,
} from '../values.ts';

export interface TableInputs {
  table: string;
}

type Field = keyof NonNullable<IngestSettings['columns']>;

const SYNONYMS: Record<Field, string> = {
  id: 'message_id comment_id post_id tweet_id status_id',
  parent_id: 'parent reply_to reply_to_id in_reply_to in_reply_to_id in_reply_to_status_id parent_comment_id',
  author: 'author_id author_name user user_id username screen_name speaker',
  time: 'timestamp created_at created_utc created posted_at date datetime',
  text: 'body content message comment full_text tweet',
  label: 'stance class category annotation',
  split: 'set subset partition',
};

const SPLIT_NAMES: [Split, RegExp][] = [
  ['train', /^train(?:ing)?$/i],
  ['validation', /^(?:val|valid|validation|dev|development)$/i],
  ['test', /^test(?:ing)?$/i],
];

/** The plain message table: a row for each message. */
export const table: Reader<TableInputs> = {
  settings: ['columns', 'dates', 'timeUnit'],
  recognises: (_, isFolder) => !isFolder,
  locate: async ({ path }) => ({ table: await requireFile(path, 'data.path to a CSV or JSON Lines file') }),

  async read({ table: path }, settings, repairs) {
    const records = textRecords(path, await readText(path), messageColumns(settings), repairs);
    if (records.length === 0)
      throw new UserError(`${path} has a header but no rows. Add a row for each message.`);
    if (records.every(({ cells }) => cells.text === '')) {
      throw new UserError(`${path}: every text is blank. Name the right column in data.columns.text.`);
    }
    records.forEach(checkLengths);
    const times = readTimes(
      records.map(({ place, cells }) => ({ place, value: cells.time })),
      settings,
      repairs,
    );
    const rows = records.map((record, index) => readRow(record, times[index] as number | null));

    const ids = new Set(rows.map(({ id }) => id));
    // "NA" and "None" are real labels in some data. They are blanks only in a file that writes "no parent" so.
    const markers = new Set(['NULL', 'NaN', 'nan', '\\N', '#N/A', '<NA>']);
    for (const row of rows) {
      if (row.parent === null || ids.has(row.parent)) continue;
      if (spellsMissing(row.parent)) markers.add(row.parent);
      if (markers.has(row.parent) || row.parent === '0' || row.parent === '-1') row.parent = null;
    }
    for (const row of rows.filter(({ label }) => label !== null && markers.has(label))) {
      row.label = null;
      count(repairs, 'missing-marker');
    }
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

function readRow({ place, cells }: TableRecord<Field>, time: number | null): Row {
  if (cells.id === '')
    throw new UserError(`${place}: the id is blank. Give the message an id, or remove the row.`);
  return {
    place,
    id: readId(cells.id, 'id', place),
    parent: readId(cells.parent_id, 'parent_id', place) || null,
    author: knownAuthor(readId(cells.author, 'author', place)),
    time,
    text: cells.text,
    label: tidyLabel(cells.label) || null,
    split: readSplit(cells.split, place),
  };
}

function readSplit(name: string, place: string): Split | null {
  if (spellsMissing(name)) return null;
  const found = SPLIT_NAMES.find(([, pattern]) => pattern.test(name));
  if (found) return found[0];
  throw new UserError(
    `${place}: ${quote(name)} is not a split. Write train, validation or test; if the column holds something else, rename it.`,
  );
}
