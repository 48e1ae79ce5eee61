import { type Labelling, SPLITS, UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import type { Corpus, IngestSettings } from '../corpus.ts';
import type { Repairs } from '../repairs.ts';
import { mergeRows } from '../repeated-ids.ts';
import { voting } from '../votes.ts';
import { columnsRead } from './columns-read.ts';
import { absentColumn } from './columns.ts';
import { type Draft, draftRows, finished, settleIds, startsAtZero, timeOf } from './drafts.ts';
import type { Table } from './grid.ts';
import { readLabels, severalNames } from './label-cells.ts';
import { hasToolsParents, linkRows, type MessageTable } from './link-rows.ts';
import type { Field, PostField } from './message-columns.ts';
import { clearMissingMarkers, countSharedParent } from './missing-markers.ts';
import { followPaths } from './shapes/paths.ts';
import { answerablePosts } from './shapes/posts.ts';
import { readTimes } from './times.ts';
import { refuseTaskNumbers } from './wrong-ids.ts';

/** From the records of tables of any shape to messages with ids and parents. */
export function tableCorpus(
  source: string,
  tables: MessageTable[],
  postTables: Table<PostField>[],
  settings: IngestSettings,
  repairs: Repairs,
): Corpus {
  const has = (field: Field) => tables.some(({ found }) => found.has(field));
  const hasPosts = postTables.length > 0;
  for (const table of tables) checkShape(table, hasPosts);

  const files = tables.map((table) => draftRows(table, table.part, 'columns'));
  const messages = files.flat();
  // A file without the column has no blank labels, which could mean something.
  const labelled = files.filter((_, index) => tables[index]!.found.has('label'));
  const posts = postTables.flatMap((table) => draftRows(table, null, 'postColumns'));
  if (messages.length === 0)
    throw new UserError(
      settings.where
        ? `No row of ${source} is left by data.where. Correct it.`
        : repairs.has('filtered-row')
          ? `No row of ${source} is a message as its tool writes them. To read it as a plain table, set data.tool to false.`
          : `${source} has a header but no rows. Add a row for each message.`,
    );
  if (messages.every(({ text }) => text === '')) {
    throw new UserError(`${source}: every text is blank. Name the right column in data.columns.text.`);
  }

  if (!has('parent_key')) followPaths(messages, settings.pathSeparator, repairs);
  settleIds(messages);
  settleIds(posts);
  clearMissingMarkers(
    messages,
    labelled.flat(),
    hasPosts ? answerablePosts(messages, posts) : [],
    settings,
    repairs,
  );
  if (!settings.columns?.id) tables.forEach((table, file) => refuseTaskNumbers(table, files[file]!));
  readRowTimes(
    messages.concat(posts),
    startsAtZero(hasPosts ? posts : messages),
    tables[0]!,
    settings,
    repairs,
  );
  const labelling = has('label')
    ? readRowLabels(
        labelled,
        tables.filter(({ found }) => found.has('label')),
        settings,
        repairs,
      )
    : undefined;
  const { added, links, inLine } = linkRows(
    { source, tables, files, posts: hasPosts ? posts : undefined },
    settings,
    repairs,
  );

  const heldOut = [...new Set(tables.flatMap(({ setting, part }) => (setting === 'path' ? [] : part!)))];
  if (heldOut.length > 0) holdOutCopies(messages);
  const rows = messages.concat(posts).map(finished).concat(added);
  countSharedParent(rows, repairs);
  const remedy = (id: string) =>
    `name the right column in data.${posts.some((post) => post.id === id) ? 'postColumns' : 'columns'}.id` +
    (hasPosts
      ? ''
      : ". If the rows are annotators' votes, and were read as by other authors or at other times, set data.columns.annotator, or data.columns.time to false. If each conversation has its own ids, set data.columns.conversation");
  const origins = tables.every(({ found }) => found.has('id'))
    ? undefined
    : messages.map(({ id, origin }) => ({ id, ...origin! }));
  const columns = [...groupBy(tables, ({ setting }) => setting)]
    .flatMap(([setting, files]) => columnsRead(setting, files, idleFields(files[0]!, messages, inLine)))
    .concat(columnsRead('posts', postTables));
  return {
    ...mergeRows(source, rows, repairs, labelling, remedy),
    labelling,
    links,
    origins,
    columns,
    heldOut,
    parentsAreSure: tables.every(hasToolsParents),
  };
}

function readRowTimes(
  rows: Draft[],
  fromZero: boolean,
  { found }: MessageTable,
  settings: IngestSettings,
  repairs: Repairs,
): void {
  const cells = rows.map((row) => ({ place: row.place, value: timeOf(row) }));
  const times = readTimes(cells, { ...settings, fromZero, column: found.get('time')?.[0] }, repairs);
  rows.forEach((row, index) => (row.time = times[index]!));
}

/** `files` are the rows of `tables`. */
function readRowLabels(
  files: Draft[][],
  tables: MessageTable[],
  settings: IngestSettings,
  repairs: Repairs,
): Labelling {
  const cells = files.flatMap((rows, file) =>
    rows.map(({ place, label, annotator, cells }) => ({
      place,
      value: label ?? '',
      annotator,
      verdict: tables[file]!.found.has('verdict') ? cells.verdict : undefined,
    })),
  );
  const { labelling, votes } = readLabels(
    cells,
    { ...settings, names: severalNames(settings.columns?.label) },
    repairs,
  );
  files.flat().forEach((row, index) => Object.assign(row, voting(votes[index], row.annotator)));
  return labelling;
}

/** A message in the files of several splits belongs to the last that labels it, so training never has a test item. */
function holdOutCopies(rows: Draft[]): void {
  for (const copies of groupBy(rows, ({ id }) => id).values()) {
    const labelled = copies.filter(({ label }) => label !== null);
    const { split } = (labelled.length > 0 ? labelled : copies).reduce((last, row) =>
      SPLITS.indexOf(row.split!) > SPLITS.indexOf(last.split!) ? row : last,
    );
    for (const row of copies) row.split = split;
  }
}

/** Fields whose columns may be recognised, and yet decide nothing. */
function idleFields({ part }: MessageTable, rows: Draft[], inLine: boolean): Field[] {
  const isDated = rows.some((row) => timeOf(row) !== row.cells.time);
  return [
    part === null ? [] : 'split',
    inLine ? [] : 'position',
    isDated ? [] : 'date',
    'scope',
  ].flat() as Field[];
}

function checkShape({ found, place, header }: MessageTable, hasPosts: boolean): void {
  const absent = (field: Field, reason: string) =>
    new UserError(absentColumn(place, field, header, `${reason} Name it in data.columns.${field}.`));
  const namesParents = found.has('parent_id') || found.has('post_id');
  if (hasPosts && !namesParents) throw absent('post_id', 'Each comment must name its post in data.posts.');
  if (found.has('parent_id') && !found.has('id')) throw absent('id', 'The parents must refer to one.');
  if (found.has('context') && namesParents) {
    throw new UserError(
      `${place}: data.columns.context says what each row answers, and so does another column. ` +
        'Remove it, or set data.columns.parent_id to false.',
    );
  }
}
