import { UserError } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import type { Post } from '../corpus.ts';
import { quote } from '../quote.ts';
import { unreadNames } from './columns-read.ts';
import { namesRequired } from './columns.ts';
import type { Draft } from './drafts.ts';
import type { Table, TableRecord } from './grid.ts';
import type { Implied } from './implied.ts';
import type { MessageTable } from './link-rows.ts';
import { ruleOf } from './message-columns.ts';
import { OWN_IDS, TOOLS } from './tools.ts';

/** A labelling tool numbers its tasks in a column `id`. Where the messages' ids are small numbers too, they match by chance. */

const TEXT = { rules: { text: ruleOf('text') } };
const OTHER_EXPORT = "Label Studio's JSON-MIN overwrites a column id, and its JSON and CSV do not.";

function mayBeTasks({ found }: Table<string>, { tools }: Implied): boolean {
  return found.get('id')?.[0] === 'id' && tools.some((tool) => TOOLS[tool]!.settings.columns?.id === OWN_IDS);
}

/** The sign is that replies answer themselves. */
export function refuseTaskNumbers(table: MessageTable, rows: Draft[]): void {
  const own = mayBeTasks(table, table.implied) ? rows.filter(({ id, parent }) => id === parent) : [];
  if (own.length < 2 || rows.every(({ parent }) => parent !== null)) return;
  throw new UserError(
    `${table.file}: ${own.length} rows answer themselves, so "id" may hold the labelling tool's own numbers. Name the column ` +
      `of the messages' ids in data.columns.id, even if it is "id". ${OTHER_EXPORT}`,
  );
}

/** Refuses a table of labels which carries the texts, if those are mostly of other messages than its ids name. */
export function refuseOtherTexts(
  table: Table<string>,
  implied: Implied,
  posts: Post[],
  messageOf: (record: TableRecord<string>) => string | undefined,
): void {
  if (!mayBeTasks(table, implied)) return;
  const names = unreadNames(table).filter((name) => namesRequired([name], TEXT));
  const byText = groupBy(posts, ({ text }) => text);
  byText.delete('');
  const sample = table.records.filter(({ unread }) => unread);
  for (const name of names) {
    const wrong = sample.flatMap((record) => {
      const [text, id] = [record.unread!(name), messageOf(record)];
      const same = typeof text === 'string' && id !== undefined ? byText.get(text.trim()) : undefined;
      return same?.every((post) => post.id !== id) ? { record, other: same[0]! } : [];
    });
    if (wrong.length < 2 || wrong.length <= sample.length / 2) continue;
    const { record, other } = wrong[0]!;
    throw new UserError(
      `${record.place}: the id is ${quote(record.cells.id!)}, but ${quote(name)} holds the text of ${quote(other.id)}, and ` +
        `${wrong.length} rows disagree so. Name the column of the messages' ids in data.labelColumns.id, even if it is "id". ${OTHER_EXPORT}`,
    );
  }
}
