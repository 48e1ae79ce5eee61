import { type DataSettings, type Split, UserError } from '@threadwise/contracts';
import { joinLabel, labelParts } from '@threadwise/labels';
import type { Corpus, GivenItem, IngestSettings, Origin } from '../corpus.ts';
import { requireFile } from '../files.ts';
import { quote } from '../quote.ts';
import { count, type Repairs } from '../repairs.ts';
import { wholeLabelKey } from '../repeated-ids.ts';
import { type Cell, readId, readSplit } from '../values.ts';
import { columnsRead } from './columns-read.ts';
import { readLabels, severalNames } from './label-cells.ts';
import { labelColumns } from './message-columns.ts';
import { readTable } from './records.ts';

/** Any format's inputs may have it. */
export interface LabelFileInputs {
  labels?: string;
}

export async function locateLabelFile(data: DataSettings, hasLabelCells: boolean): Promise<LabelFileInputs> {
  if (data.labels === undefined) {
    const keys = [
      'labelColumns',
      ...(hasLabelCells ? [] : (['task', 'labelSeparator', 'emptyLabel'] as const)),
    ] as const;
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
  const table = await readTable(path, labelColumns(settings.labelColumns), repairs);
  const { records } = table;
  const { labelling, labels } = readLabels(
    records.map(({ place, cells }) => ({ place, value: cells.label })),
    { ...settings, names: severalNames(settings.labelColumns?.label) },
    repairs,
  );
  const known = new Map<string, Omit<GivenItem, 'label'>>();
  for (const { id, split } of corpus.posts) known.set(id, { id, message: id, split });
  for (const item of corpus.items) known.set(item.id, item);

  const items = new Map<string, GivenItem>();
  const splits = new Map<string, Split>();
  const absent: Cell[] = [];
  const labelRows: Origin[] = [];
  for (const [index, { place, row, cells }] of records.entries()) {
    let label = labels[index] ?? null;
    if (label === null && cells.split === '') continue;
    const item = known.get(cells.id) ?? known.get(corpus.ownId?.(cells.id) ?? readId(cells.id, 'id', place));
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
    const earlier = items.get(item.id);
    if (earlier && settings.task === 'multilabel') {
      label = joinLabel(
        labelling,
        [earlier.label, label].flatMap((set) => labelParts(labelling, set)),
      );
    } else if (earlier && wholeLabelKey(labelling, earlier.label) !== wholeLabelKey(labelling, label)) {
      throw new UserError(
        `${place}: ${quote(item.id)} already has the label ${quote(earlier.label)}. Keep one row for each message, ` +
          'or set data.task to multilabel if each row adds to its labels.',
      );
    } else if (earlier) {
      count(repairs, 'repeated-id');
      label = [earlier.label, label].sort()[1]!;
    }
    items.set(item.id, { id: item.id, message: item.message, label, split: item.split });
  }

  if (items.size === 0 && absent.length > 0) {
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
    items: [...items.values()].map(placed),
    columns: [...(corpus.columns ?? []), ...columnsRead('labels', [table])],
    labelling,
    labelRows,
    whyUnlabelled,
  };
}
