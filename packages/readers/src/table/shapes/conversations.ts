import { UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { mask } from '@threadwise/texts';
import { quote } from '../../quote.ts';
import { count, type Repairs } from '../../repairs.ts';
import { readId, spellsMissing, withoutPointZero } from '../../values.ts';
import type { Draft } from '../drafts.ts';
import { chainId } from './contexts.ts';
import { withoutKind } from './paths.ts';

/** The row's file, where each split has its own, and its conversation. Either may number its rows afresh. */
function scopeOf({ part, cells, place }: Draft): string[] {
  const written = [cells.conversation, cells.post_id, cells.scope, cells.thread].find(Boolean);
  const conversation = readId(written ?? '', 'conversation', place);
  return [part ?? [], spellsMissing(conversation) ? [] : conversation].flat();
}

/**
 * Gives each row the name of its conversation. The files of splits share names, unless they number conversations
 * afresh: then the same place in one, by id or else by position, holds other texts in each.
 */
export function nameConversations(rows: Draft[], inLine: boolean): void {
  for (const row of rows) {
    const name = readId(row.cells.conversation || (row.cells.thread ?? ''), 'conversation', row.place);
    row.conversation = spellsMissing(name) ? null : withoutKind(name);
  }
  const filed = rows.filter(({ part, conversation }) => part !== null && conversation !== null);
  const placeOf = ({ id, conversation, cells }: Draft) =>
    inLine ? JSON.stringify([conversation, cells.position]) : id || null;
  const shared = [...groupBy(filed, placeOf)].flatMap(([place, copies]) =>
    place !== null && varies(copies, ({ part }) => part) ? [copies] : [],
  );
  if (!mostlyDiffer(shared)) return;
  for (const row of filed) row.conversation = `${row.part!}/${row.conversation!}`;
}

function varies(copies: Draft[], of: (row: Draft) => unknown): boolean {
  return copies.some((row) => of(row) !== of(copies[0]!));
}

/** Not all need to, since a message may also be repeated, as context, in the file of another split. */
function mostlyDiffer(shared: Draft[][]): boolean {
  return shared.filter((copies) => varies(copies, ({ text }) => text)).length > shared.length / 2;
}

/** Where each scope reuses ids for other messages, ids and parents become <scope>/<id>. */
export function scopeIds(rows: Draft[], repairs: Repairs): void {
  const scopes = new Map(rows.map((row) => [row, scopeOf(row).join('/')]));
  if (new Set(scopes.values()).size < 2) return;
  const shared = [...groupBy(rows, ({ id }) => id)].filter(
    ([id, copies]) => id !== '' && varies(copies, (row) => scopes.get(row)),
  );
  if (!mostlyDiffer(shared.map(([, copies]) => copies))) return;
  const ids = new Set(Array.from(scopes, ([row, scope]) => `${scope}/${row.id}`));
  for (const [row, scope] of scopes) {
    if (scope === '') continue;
    row.id &&= `${scope}/${row.id}`;
    const namesPost = row.parent !== null && withoutKind(row.parent) === withoutKind(row.cells.post_id ?? '');
    if (!namesPost || ids.has(`${scope}/${row.parent!}`)) row.parent &&= `${scope}/${row.parent}`;
    count(repairs, 'scoped-id');
  }
}

/** Makes each message of a conversation answer the one before it: by position, else by time, else in the file. Gives each row's turn. */
export function chainConversations(files: Draft[][], areVotes: boolean): Map<Draft, number> {
  const turns = new Map<Draft, number>();
  const fileOf = new Map(files.flatMap((rows, file) => rows.map((row) => [row, file])));
  const conversations = groupBy(files.flat(), (row) =>
    spellsMissing(row.cells.conversation ?? '') ? row : scopeOf(row).join('/'),
  );
  for (const [scope, messages] of conversations) {
    if (typeof scope !== 'string') continue;
    const positioned = messages.some(({ cells }) => !spellsMissing(cells.position ?? ''));
    // A message without a time stays after the one above it.
    let latest = -Number.MAX_VALUE;
    const ordered = messages
      .map((row) => ({
        row,
        position: positioned ? readPosition(row) : 0,
        time: (latest = row.time ?? latest),
      }))
      .sort((a, b) => a.position - b.position || a.time - b.time);

    if (positioned) refuseRestart(ordered, fileOf);

    const parents = new Map<string, string | null>();
    const idAt = positionIds(scope);
    const voted = votedIds();
    let previous: string | null = null;
    for (const { row, position } of ordered) {
      const next = () => chainId(previous ?? scope, row.text);
      row.id ||= positioned ? idAt(position, row) : areVotes ? voted(row, next) : next();
      turns.set(row, turns.size);
      // A row may be repeated.
      if (!parents.has(row.id)) {
        parents.set(row.id, previous);
        previous = row.id;
      }
      row.parent = parents.get(row.id)!;
    }
  }
  return turns;
}

/** Equal rows are votes on one message, unless an annotator has both. */
function votedIds(): (row: Draft, next: () => string) => string {
  const [ids, seen] = [new Map<string, string>(), new Map<string, number>()];
  return ({ text, author, time, annotator }, next) => {
    const own = JSON.stringify([text, author, time, annotator]);
    const key = JSON.stringify([
      text,
      author,
      time,
      annotator && seen.set(own, (seen.get(own) ?? 0) + 1).get(own),
    ]);
    return ids.get(key) ?? ids.set(key, next()).get(key)!;
  };
}

/** A conversation that begins twice, in two files or splits, is most likely two with one number. */
function refuseRestart(ordered: { row: Draft; position: number }[], fileOf: Map<Draft, number>): void {
  const { row: first, position: start } = ordered[0]!;
  const isApart = (row: Draft) =>
    fileOf.get(row) !== fileOf.get(first) ||
    (row.split !== null && first.split !== null && row.split !== first.split);
  const again = ordered.find(
    ({ row, position }) => position === start && row.text !== first.text && isApart(row),
  );
  if (!again) return;
  throw new UserError(
    `${again.row.place}: the conversation ${quote(first.cells.conversation!)} also begins, with another text, at ${first.place}. ` +
      'Give each conversation an id of its own, or each split a file of its own.',
  );
}

/** <scope>/<position>, with -2, -3... for further messages there. A row that is repeated gets the same id. */
function positionIds(scope: string): (position: number, row: Draft) => string {
  const taken = new Map<number, Map<string, string>>();
  return (position, { text, author, time }) => {
    const ids = taken.get(position) ?? new Map<string, string>();
    const content = JSON.stringify([mask(text), author, time]);
    const id = ids.get(content) ?? `${scope}/${position}${ids.size > 0 ? `-${ids.size + 1}` : ''}`;
    taken.set(position, ids.set(content, id));
    return id;
  };
}

function readPosition({ cells: { position = '' }, place }: Draft): number {
  const number = withoutPointZero(position);
  if (/^-?\d+$/.test(number)) return Number(number);
  throw new UserError(
    `${place}: the position ${quote(position)} is not a whole number. Mend it, or set data.columns.position to false.`,
  );
}
