import { tally } from '../grouping.ts';
import { count, type Repairs } from '../repairs.ts';
import type { Row } from '../repeated-ids.ts';
import { spellsMissing } from '../values.ts';

/** Nobody calls a class one of these. */
const NEVER_LABELS = ['NULL', 'NaN', 'nan', '\\N', '#N/A', '<NA>'];

/** Blanks the parents and labels that are a file's way to write "none". */
export function clearMissingMarkers(rows: Row[], repairs: Repairs): void {
  const ids = new Set(rows.map(({ id }) => id));
  const absent = tally(rows.flatMap(({ parent }) => (parent === null || ids.has(parent) ? [] : parent)));
  const noParent = new Set([...absent.keys()].filter((id) => spellsMissing(id) || id === '0' || id === '-1'));

  // This is one thread whose initial claim is lost, or many under "root" or a forum's id. Only the user can say.
  if (noParent.size === 0 && rows.every(({ parent }) => parent !== null)) {
    const orphans = [...absent.values()].reduce((sum, replies) => sum + replies, 0);
    const shared = [...absent].find(([, replies]) => replies > 1 && replies > orphans / 2);
    count(repairs, 'shared-parent', shared?.[1] ?? 0);
  }

  // "NA", "None" and "-" are classes in some data. A file that writes "no parent" so, and leaves no label
  // blank, writes "no label" so too.
  const leavesBlanks = rows.some(({ label }) => label === null);
  const noLabel = new Set([...NEVER_LABELS, ...(leavesBlanks ? [] : [...noParent].filter(spellsMissing))]);
  for (const row of rows) {
    if (row.parent !== null && noParent.has(row.parent)) row.parent = null;
    if (row.label !== null && noLabel.has(row.label)) {
      row.label = null;
      count(repairs, 'missing-marker');
    }
  }
}
