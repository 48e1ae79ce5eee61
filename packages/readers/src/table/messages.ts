import { type Split, SPLITS, UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import type { Corpus, IngestSettings } from '../corpus.ts';
import { count, type Repairs } from '../repairs.ts';
import { mergeRows } from '../repeated-ids.ts';
import { columnsRead } from './columns-read.ts';
import { absentColumn } from './columns.ts';
import { type Draft, draftRows, finished, settleIds, startsAtZero, timeOf } from './drafts.ts';
import type { Table } from './grid.ts';
import { htmlToText } from './html.ts';
import { readLabels, severalNames } from './label-cells.ts';
import type { Field, PostField } from './message-columns.ts';
import { clearMissingMarkers, countSharedParent } from './missing-markers.ts';
import { chainContexts, earlierTexts } from './shapes/contexts.ts';
import { chainConversations, nameConversations, scopeIds } from './shapes/conversations.ts';
import { dropKinds, followPaths } from './shapes/paths.ts';
import { answerablePosts, attachToPosts } from './shapes/posts.ts';
import { readTimes } from './times.ts';

export interface MessageTable extends Table<Field> {
  /** The split that the whole file belongs to. */
  part: Split | null;
  /** The key of `data:` that names the file. */
  setting: 'path' | 'validationPath' | 'testPath';
}

/** From the records of tables of any shape to messages with ids and parents. */
export function tableCorpus(
  source: string,
  tables: MessageTable[],
  postTable: Table<PostField> | undefined,
  settings: IngestSettings,
  repairs: Repairs,
): Corpus {
  const has = (field: Field) => tables.some(({ found }) => found.has(field));
  const namesParents = has('parent_id') || has('post_id');
  for (const table of tables) checkShape(table, postTable !== undefined);
  const files = tables.map((table) => draftRows(table, table.part, 'columns'));
  const messages = files.flat();
  // A file without the column has no blank labels, which could mean something.
  const labelled = files.filter((_, index) => tables[index]!.found.has('label')).flat();
  const posts = postTable ? draftRows(postTable, null, 'postColumns') : [];
  const drafts = messages.concat(posts);
  if (messages.length === 0)
    throw new UserError(`${source} has a header but no rows. Add a row for each message.`);
  if (messages.every(({ text }) => text === '')) {
    throw new UserError(`${source}: every text is blank. Name the right column in data.columns.text.`);
  }

  const plain = (text: string, { place }: Draft) => (settings.html ? htmlToText(text, place) : text);
  for (const row of drafts) row.text = [row.cells.title, plain(row.text, row)].filter(Boolean).join('\n\n');
  followPaths(messages, settings.pathSeparator, repairs);
  settleIds(messages);
  settleIds(posts);
  const postIds = postTable ? answerablePosts(messages, posts) : [];
  clearMissingMarkers(messages, labelled, postIds, settings.emptyLabel?.toString(), repairs);

  const fromZero = startsAtZero(postTable ? posts : messages);
  const timeCells = drafts.map((row) => ({ place: row.place, value: timeOf(row) }));
  const times = readTimes(timeCells, { ...settings, fromZero }, repairs);
  drafts.forEach((row, index) => (row.time = times[index]!));
  const names = severalNames(settings.columns?.label);
  const labelCells = labelled.map(({ place, label }) => ({ place, value: label ?? '' }));
  const read = has('label') ? readLabels(labelCells, { ...settings, names }, repairs) : undefined;
  labelled.forEach((row, index) => (row.label = read?.labels[index] ?? null));

  const inLine = !namesParents && has('conversation');
  nameConversations(messages, inLine);
  if (postTable) attachToPosts(messages, posts);
  else {
    dropKinds(messages);
    scopeIds(messages, repairs);
  }
  if (inLine) chainConversations(files);
  const { added, links } = chainContexts(
    messages.filter(({ id }) => id === '' || has('context')),
    (row) => earlierTexts(row.cells.context ?? '').map((text) => plain(text, row)),
    drafts,
  );
  // The user may have parents in a column that was not recognised.
  if (!namesParents && !settings.columns?.conversation && !settings.columns?.context) {
    count(repairs, 'inferred-parent', messages.filter(({ parent }) => parent !== null).length);
  }
  const heldOut = [...new Set(tables.flatMap(({ setting, part }) => (setting === 'path' ? [] : part!)))];
  if (heldOut.length > 0) holdOutCopies(messages);
  const rows = drafts.map(finished).concat(added);
  countSharedParent(rows, repairs);
  const remedy = (id: string) =>
    `name the right column in data.${posts.some((post) => post.id === id) ? 'postColumns' : 'columns'}.id` +
    (postTable ? '' : '. If each conversation has its own ids, set data.columns.conversation');
  const origins = tables.every(({ found }) => found.has('id'))
    ? undefined
    : messages.map(({ id, origin }) => ({ id, ...origin! }));
  const labelling = read?.labelling;
  const columns = [...groupBy(tables, ({ setting }) => setting)]
    .flatMap(([setting, files]) => columnsRead(setting, files, idleFields(files[0]!, messages, inLine)))
    .concat(postTable ? columnsRead('posts', [postTable]) : []);
  return {
    ...mergeRows(source, rows, repairs, labelling, remedy),
    labelling,
    links,
    origins,
    columns,
    heldOut,
  };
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
  return [part === null ? [] : 'split', inLine ? [] : 'position', isDated ? [] : 'date'].flat() as Field[];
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
