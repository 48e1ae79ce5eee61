import { UserError } from '@threadwise/contracts';
import * as z from 'zod';
import type { Corpus, IngestSettings } from '../corpus.ts';
import { quote, quoteAll } from '../quote.ts';
import type { Repairs } from '../repairs.ts';
import { mergeRows, type Row } from '../repeated-ids.ts';
import { readLabels } from '../table/label-cells.ts';
import { nestedText } from '../table/label-lists.ts';
import { readTimes } from '../table/times.ts';
import { type Cell, MAX_TEXT_LENGTH, MAX_VALUE_LENGTH, readSplit } from '../values.ts';
import { voting } from '../votes.ts';

/** In `jsonObjects`, a number is a string too. */
export const shortValue = z.string().max(MAX_VALUE_LENGTH);
export const longValue = z.string().max(MAX_TEXT_LENGTH);

/** A post of a platform's JSON export. */
export interface JsonPost extends Omit<Row, 'split' | 'time' | 'label'> {
  /** In milliseconds, or as it is written. */
  time: number | string | null;
  /** The object to which the user may have added a label and a split. */
  fields: object;
}

/** `idsOf` is given all the ids, and returns what to call each. */
export async function joinPosts(
  source: string,
  posts: AsyncIterable<JsonPost>,
  settings: IngestSettings,
  repairs: Repairs,
  idsOf?: (ids: Set<string>) => (id: string) => string,
): Promise<Corpus> {
  const { labelKey = 'label', skipLabels, labelsApart } = settings;
  const keys = new Set<string>();
  const rows: Row[] = [];
  const [labelCells, timeCells]: [Cell[], Cell[]] = [[], []];
  for await (const { fields, time, ...post } of posts) {
    const { place } = post;
    const values = new Map<string, unknown>(skipLabels ? [] : Object.entries(fields));
    for (const key of values.keys()) keys.add(key);
    const cell = (key: string) => nestedText(values.get(key));
    labelCells.push({ place, value: labelsApart ? '' : cell(labelKey) });
    timeCells.push({ place, value: typeof time === 'string' ? time : '' });
    rows.push({
      ...post,
      time: typeof time === 'number' ? time : null,
      label: null,
      split: readSplit(cell('split'), place),
    });
  }
  if (rows.length === 0) throw new UserError(`${source} holds no messages. Check the export.`);
  const whyUnlabelled =
    `${source}: no message has a label under ${quote(labelKey)}${keys.size > 0 ? `; the keys are ${quoteAll([...keys], 30)}` : ''}. ` +
    'Name the key of the labels in data.labelKey, or a table of ids and labels in data.labels.';
  if (settings.labelKey !== undefined && !skipLabels && !keys.has(labelKey))
    throw new UserError(whyUnlabelled);

  const times = readTimes(timeCells, settings, repairs);
  const read = keys.has(labelKey) && !labelsApart ? readLabels(labelCells, settings, repairs) : undefined;
  const ownId = idsOf?.(new Set(rows.map(({ id }) => id)));
  for (const [index, row] of rows.entries()) {
    row.time ??= times[index]!;
    Object.assign(row, voting(read?.votes[index]));
    if (ownId) [row.id, row.parent] = [ownId(row.id), row.parent && ownId(row.parent)];
  }
  return {
    ...mergeRows(source, rows, repairs, read?.labelling),
    labelling: read?.labelling,
    columns: [
      ...(read ? [{ table: 'path', field: 'label', column: labelKey }] : []),
      ...(keys.has('split') ? [{ table: 'path', field: 'split', column: 'split' }] : []),
    ],
    parentsAreSure: true,
    whyUnlabelled,
    ownId,
  };
}
