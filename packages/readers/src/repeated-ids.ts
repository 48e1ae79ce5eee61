import { SINGLE_LABEL, UserError } from '@threadwise/contracts';
import { compareText, groupBy } from '@threadwise/lists';
import { mask } from '@threadwise/texts';
import type { Corpus, Origin, Post } from './corpus.ts';
import { quote } from './quote.ts';
import { count, type Repairs } from './repairs.ts';
import { gatherVotes, type Voting } from './votes.ts';

/** A post in a format that gives each message its own label. */
export interface Row extends Post, Voting {
  /** The file and the row, for errors. */
  place: string;
  /** The same, for a user's table. */
  origin?: Omit<Origin, 'id'>;
}

/** What a text has that stands alone, with no thread, author, time or split. */
export const ALONE = { parent: null, author: null, time: null, split: null };

/**
 * Makes one message of the rows that share an id, by rules that look at neither row order nor author names.
 * `remedy` gives the format's own settings that may mend a reused id.
 */
export function mergeRows(
  source: string,
  rows: Row[],
  repairs: Repairs,
  labelling = SINGLE_LABEL,
  remedy?: (id: string) => string,
): Corpus {
  const disputes: Row[][] = [];
  const byId = groupBy(rows, ({ id }) => id);
  const posts = [...byId.values()].map((copies) => {
    if (copies.length === 1) return copies[0]!;
    const { row, disputed } = mergeCopies(copies);
    count(repairs, disputed ? 'conflicting-id' : 'repeated-id', copies.length - 1);
    if (disputed) disputes.push(copies);
    return row;
  });

  const conflicts = repairs.get('conflicting-id') ?? 0;
  if (conflicts >= 5 && conflicts > 0.1 * rows.length) {
    const [first, second] = disputes[0] as [Row, Row];
    throw new UserError(
      `${second.place}: the id ${quote(first.id)} is also that of ${first.place}. In all, ${conflicts} of ` +
        `${rows.length} rows reuse an id for other content. Give each message one row and an id of its own` +
        (remedy ? `, or ${remedy(first.id)}.` : '.'),
    );
  }
  const { labels, ballots } = gatherVotes(byId, labelling);
  const items = posts.flatMap(({ id, split }) =>
    labels.has(id) ? { id, message: id, label: labels.get(id)!, split } : [],
  );
  const labelRows = rows.flatMap(({ id, label, origin }) =>
    label !== null && origin ? { id, ...origin } : [],
  );
  return { source, posts, items, ballots, labelRows };
}

function mergeCopies(copies: Row[]): { row: Row; disputed: boolean } {
  // A blank disputes nothing.
  const distinct = <T>(of: (row: Row) => T | null) =>
    [...new Set(copies.map(of))].filter((value): value is T => value !== null && value !== '');
  const texts = distinct(({ text }) => mask(text)).sort((a, b) => b.length - a.length || compareText(a, b));
  const parents = distinct(({ parent }) => parent).sort(compareText);
  const times = distinct(({ time }) => time).sort((a, b) => a - b);
  const authors = distinct(({ author }) => author);
  const splits = distinct(({ split }) => split);

  return {
    row: {
      ...copies[0]!,
      text: texts[0] ?? '',
      parent: parents[0] ?? null,
      conversation: distinct(({ conversation }) => conversation ?? null).sort(compareText)[0],
      time: times[0] ?? null,
      meta: distinct(({ meta }) => meta ?? null).sort(compareText)[0] ?? copies[0]!.meta,
      author: authors.length === 1 ? authors[0]! : null,
      names: copies.flatMap(({ names = [] }) => names),
      split: splits.length === 1 ? splits[0]! : null,
    },
    disputed: [texts, parents, times, authors, splits].some((values) => values.length > 1),
  };
}
