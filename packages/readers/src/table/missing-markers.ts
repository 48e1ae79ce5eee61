import type { DataSettings } from '@threadwise/contracts';
import { tally } from '@threadwise/lists';
import { count, type Repairs } from '../repairs.ts';
import type { Row } from '../repeated-ids.ts';
import { spellsMissing } from '../values.ts';

const NO_PARENT = /^(?:0|-1|root|false)$/i;

/**
 * Blanks the parents that are a file's way to write "none", and the labels that are written the same way.
 * `labelled` are the rows that have a cell for a label.
 */
export function clearMissingMarkers(
  rows: Row[],
  labelled: Row[],
  postIds: string[],
  { emptyLabel, noParent: words = [] }: Pick<DataSettings, 'emptyLabel' | 'noParent'>,
  repairs: Repairs,
): void {
  const ids = new Set(rows.map(({ id }) => id).concat(postIds));
  const absent = tally(rows.flatMap(({ parent }) => (parent === null || ids.has(parent) ? [] : parent)));
  const noParent = new Set(
    [...absent.keys()].filter((id) => spellsMissing(id) || NO_PARENT.test(id)).concat(words.map(String)),
  );

  // "NA", "None" and "-" are classes in some data. A file that writes "no parent" so, and leaves no label
  // blank, writes "no label" so too.
  const leavesBlanks = labelled.some(({ label }) => label === null || label.includes('""'));
  const noLabel = leavesBlanks
    ? []
    : [...noParent].filter((id) => spellsMissing(id) && id !== emptyLabel?.toString());
  for (const row of rows) {
    if (row.parent !== null && noParent.has(row.parent)) row.parent = null;
    if (row.label !== null && noLabel.includes(row.label)) {
      row.label = null;
      count(repairs, 'missing-marker');
    }
    // In the JSON of several columns.
    for (const word of noLabel) row.label &&= row.label.replaceAll(JSON.stringify(word), '""');
  }
}

/** This is one thread whose initial claim is lost, or many under a forum's id. Only the user can say. */
export function countSharedParent(rows: Row[], repairs: Repairs): void {
  if (rows.some(({ parent }) => parent === null)) return;
  const ids = new Set(rows.map(({ id }) => id));
  const orphans = rows.flatMap(({ parent, conversation }) =>
    ids.has(parent!) || conversation ? [] : parent!,
  );
  const shared = [...tally(orphans).values()].find((replies) => replies > 1 && replies > orphans.length / 2);
  count(repairs, 'shared-parent', shared ?? 0);
}
