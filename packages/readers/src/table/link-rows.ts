import type { Split } from '@threadwise/contracts';
import type { IngestSettings } from '../corpus.ts';
import { count, type Repairs } from '../repairs.ts';
import type { Draft } from './drafts.ts';
import type { Table } from './grid.ts';
import type { Implied } from './implied.ts';
import { unmarked } from './markup.ts';
import type { Field } from './message-columns.ts';
import { isCalled } from './paths-in-cells.ts';
import { chainContexts, earlierTexts } from './shapes/contexts.ts';
import { chainConversations, nameConversations, scopeIds } from './shapes/conversations.ts';
import { refuseHiddenParents } from './shapes/hidden-parents.ts';
import { answerFirst, answerHolders, completeParents, followKeys, moveParents } from './shapes/parents.ts';
import { dropKinds } from './shapes/paths.ts';
import { attachToPosts } from './shapes/posts.ts';

export interface MessageTable extends Table<Field> {
  /** The split that the whole file belongs to. */
  part: Split | null;
  /** The tools that wrote it, and what they imply. */
  implied: Implied;
  /** The key of `data:` that names the file. */
  setting: 'path' | 'validationPath' | 'testPath';
}

interface Rows {
  source: string;
  tables: MessageTable[];
  /** The rows of each table. */
  files: Draft[][];
  posts: Draft[] | undefined;
}

/** Whether its parents are in the column that a tool is known to write them in. */
export function hasToolsParents({ found, implied }: MessageTable): boolean {
  const [column, known] = [found.get('parent_id')?.[0], implied.columns?.parent_id];
  return column !== undefined && typeof known === 'string' && isCalled(column, known);
}

/** Gives every row its id and its parent's, whatever the table's shape. `added` are the earlier texts that rows carry. */
export function linkRows({ source, tables, files, posts }: Rows, settings: IngestSettings, repairs: Repairs) {
  const has = (field: Field) => tables.some(({ found }) => found.has(field));
  const messages = files.flat();
  const hasHolders = messages.some(({ holder }) => holder);
  const namesParents = has('parent_id') || has('post_id') || hasHolders || settings.blankParent === 'first';
  const inLine = !namesParents && has('conversation');
  // Whether equal rows are. Where cells hold the votes, or no label is read, data.votes says nothing of rows.
  const areVotes = has('annotator')
    ? settings.votes !== false
    : settings.votes === true && has('label') && !messages.some(({ votes }) => votes);

  nameConversations(messages, inLine);
  if (has('parent_elsewhere')) moveParents(messages);
  files.forEach((rows, file) => {
    // Some tools give a thread's first message its own id.
    if (hasToolsParents(tables[file]!) && !has('parent_key'))
      for (const row of rows) if (row.parent === row.id) row.parent = null;
  });
  if (settings.idSeparator !== undefined) completeParents(messages, settings.idSeparator);
  if (has('parent_key')) followKeys(messages);
  if (hasHolders) answerHolders(messages);
  if (settings.blankParent === 'first') answerFirst(messages, source);
  if (!posts) dropKinds(messages);
  scopeIds(messages, repairs);
  if (posts) attachToPosts(messages, posts);
  if (inLine) {
    const turns = chainConversations(files, areVotes);
    if (settings.columns?.parent_id !== false)
      tables.forEach((table, file) => refuseHiddenParents(table, files[file]!, turns));
  }

  const all = messages.concat(posts ?? []);
  for (const row of all)
    if (row.parent === null && row.cells.title) row.text = `${row.cells.title}\n\n${row.text}`.trim();
  const plain = unmarked(settings);
  const { added, links, repeated } = chainContexts(
    messages.filter(({ id }) => id === '' || has('context')),
    (row) => earlierTexts(row.cells.context ?? '').map((text) => plain(text, row.place)),
    all,
    areVotes,
  );
  count(repairs, 'repeated-chain', repeated);
  // The user may have parents in a column that was not recognised.
  if (!namesParents && !settings.columns?.conversation && !settings.columns?.context)
    count(repairs, 'inferred-parent', messages.filter(({ parent }) => parent !== null).length);
  return { added, links, inLine };
}
