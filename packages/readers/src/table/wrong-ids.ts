import { UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import type { Post } from '../corpus.ts';
import { quote } from '../quote.ts';
import { unreadNames } from './columns-read.ts';
import { namesRequired } from './columns.ts';
import type { Draft } from './drafts.ts';
import type { Table, TableRecord } from './grid.ts';
import type { MessageTable } from './link-rows.ts';
import { ruleOf } from './message-columns.ts';
import { OWN_IDS } from './tools.ts';

/** A labelling tool numbers its tasks in a column `id`. Where the messages' ids are small numbers too, they match by chance. */

const TEXT = { rules: { text: ruleOf('text') } };
const OTHER_EXPORT = "Label Studio's JSON-MIN overwrites a column id, and its JSON and CSV do not.";

/** The sign is that replies answer themselves. */
export function refuseTaskNumbers({ found, implied, file }: MessageTable, rows: Draft[]): void {
  const mayBeTasks = found.get('id')?.[0] === 'id' && [implied.columns?.id].flat().includes(OWN_IDS[0]);
  const own = mayBeTasks ? rows.filter(({ id, parent }) => id === parent) : [];
  if (own.length < 2 || rows.every(({ parent }) => parent !== null)) return;
  throw new UserError(
    `${file}: ${own.length} rows answer themselves, so "id" may hold the labelling tool's own numbers. Name the column ` +
      `of the messages' ids in data.columns.id, even if it is "id". ${OTHER_EXPORT}`,
  );
}

/** Refuses a table of labels which carries the texts, if those are mostly of other messages than its ids name. */
export function refuseOtherTexts(
  table: Table<string>,
  posts: Post[],
  messageOf: (record: TableRecord<string>) => string | undefined,
): void {
  const names = unreadNames(table).filter((name) => namesRequired([name], TEXT));
  const byText = groupBy(names.length > 0 ? posts : [], ({ text }) => text);
  byText.delete('');
  for (const name of names) {
    const known = table.records.flatMap((record) => {
      const [text, id] = [record.unread?.(name), messageOf(record)];
      const same = typeof text === 'string' && id !== undefined ? byText.get(text.trim()) : undefined;
      return same ? { record, other: same.some((post) => post.id === id) ? undefined : same[0]! } : [];
    });
    const wrong = known.filter(({ other }) => other);
    if (wrong.length < 2 || wrong.length <= known.length / 2) continue;
    const { record, other } = wrong[0]!;
    throw new UserError(
      `${record.place}: the id is ${quote(record.cells.id!)}, but ${quote(name)} holds the text of ${quote(other!.id)}, and ` +
        `${wrong.length} rows disagree so. Name the column of the messages' ids in data.labelColumns.id, even if it is "id". ${OTHER_EXPORT}`,
    );
  }
}
