import { type DataSettings, type Split, UserError } from '@threadwise/contracts';
import type { Corpus, GivenItem, IngestSettings, Origin } from '../corpus.ts';
import { requireFile } from '../files.ts';
import { quote } from '../quote.ts';
import { count, type Repairs } from '../repairs.ts';
import { type Cell, readId, readSplit } from '../values.ts';
import { gatherVotes, voting, type Voting } from '../votes.ts';
import { columnsRead } from './columns-read.ts';
import { impliedBy, overTools } from './implied.ts';
import { readLabels, severalNames } from './label-cells.ts';
import { LABEL_KEYS } from './label-settings.ts';
import { labelColumns } from './message-columns.ts';
import { openTable, readTable } from './records.ts';
import { refuseOtherTexts } from './wrong-ids.ts';

/** Any format's inputs may have it. */
export interface LabelFileInputs {
  labels?: string;
}

export async function locateLabelFile(data: DataSettings, hasLabelCells: boolean): Promise<LabelFileInputs> {
  if (data.labels === undefined) {
    const keys = ['labelColumns', ...(hasLabelCells ? [] : LABEL_KEYS)] as const;
    const idle = keys.find((key) => data[key] !== undefined);
    if (idle) throw new UserError(`data.${idle} describes a table of labels. Remove it, or set data.labels.`);
    return {};
  }
  if (data.columns?.label || data.labelKey !== undefined) {
    const key = data.labelKey === undefined ? 'columns.label' : 'labelKey';
    throw new UserError(`The labels come from ${data.labels}. Move data.${key} to data.labelColumns.label.`);
  }
  return { labels: await requireFile(data.labels, 'data.labels to a table of ids and labels') };
}

/** The corpus with the labels of a table of id and label, in place of its own. */
export async function joinLabelFile(
  corpus: Corpus,
  path: string,
  settings: IngestSettings,
  repairs: Repairs,
): Promise<Corpus> {
  const container = await openTable(path);
  const implied = impliedBy(container.names({}), settings, settings.labelColumns);
  const table = await readTable(container, labelColumns(settings.labelColumns, implied), repairs);
  const { records, found } = table;
  const { labelling, votes } = readLabels(
    records.map(({ place, cells: { label, annotator, verdict } }) => ({
      place,
      value: label,
      annotator,
      verdict: found.has('verdict') ? verdict : undefined,
    })),
    { ...overTools(implied, settings), names: severalNames(settings.labelColumns?.label) },
    repairs,
  );
  // All rows are then one annotator's.
  const addsUp = settings.task === 'multilabel' && !found.has('annotator') && !settings.votes;
  const known = new Map<string, Omit<GivenItem, 'label'>>();
  for (const { id, split } of corpus.posts) known.set(id, { id, message: id, split });
  for (const item of corpus.items) known.set(item.id, item);

  const itemOf = ({ place, cells: { id } }: (typeof records)[number]) =>
    known.get(id) ?? known.get(corpus.ownId?.(id) ?? readId(id, 'id', place));
  if (!settings.labelColumns?.id)
    refuseOtherTexts(table, implied, corpus.posts, (record) => itemOf(record)?.message);

  const rowsById = new Map<string, Voting[]>();
  const splits = new Map<string, Split>();
  const absent: Cell[] = [];
  const labelRows: Origin[] = [];
  for (const [index, record] of records.entries()) {
    const { place, row, cells } = record;
    const own = voting(votes[index], addsUp ? path : cells.annotator);
    const { label } = own;
    if (label === null && cells.split === '') continue;
    const item = itemOf(record);
    if (!item) {
      if (label !== null) absent.push({ place, value: cells.id });
      continue;
    }
    const before = splits.get(item.id);
    const split = readSplit(cells.split, place, 'labelColumns') ?? before;
    if (before && split !== before) {
      throw new UserError(
        `${place}: ${quote(item.id)} is already in the ${before} split. Give all its rows the same split.`,
      );
    }
    if (split) splits.set(item.id, split);
    if (label === null) continue;
    labelRows.push({ id: item.id, file: path, row });
    if (rowsById.has(item.id) && !addsUp) count(repairs, 'repeated-id');
    (rowsById.get(item.id) ?? rowsById.set(item.id, []).get(item.id)!).push(own);
  }

  const { labels, ballots } = gatherVotes(rowsById, labelling);
  if (labels.size === 0 && absent.length > 0) {
    throw new UserError(
      `${absent[0]!.place}: the id ${quote(absent[0]!.value)} is not in ${corpus.source}, nor is any other of this file. Ids there are like ` +
        `${quote(corpus.posts[0]?.id ?? '')}. Write both alike, or name the right column in data.labelColumns.id.`,
    );
  }
  count(repairs, 'absent-target', absent.length);
  const whyUnlabelled = `${path} has no label in any row. Add some, or name the right column in data.labelColumns.label.`;
  // A row with no label may give its thread a split, as in a message table. No row leaves a held-out file's.
  const placed = <Row extends Pick<GivenItem, 'id' | 'split'>>(row: Row) =>
    splits.has(row.id) && !corpus.heldOut?.includes(row.split!)
      ? { ...row, split: splits.get(row.id)! }
      : row;
  return {
    ...corpus,
    posts: corpus.posts.map(placed),
    items: Array.from(labels, ([id, label]) => placed({ ...known.get(id)!, label })),
    ballots,
    ...(implied.tools.length > 0 && { tools: [...(corpus.tools ?? []), ...implied.tools] }),
    columns: [...(corpus.columns ?? []), ...columnsRead('labels', [table])],
    labelling,
    labelRows,
    whyUnlabelled,
  };
}
