import { count, type Repairs } from '../../repairs.ts';
import { spellsMissing } from '../../values.ts';
import type { Draft } from '../drafts.ts';

/** Turns parents written as a path of ids from the initial claim, with or without the message's own, into ids. */
export function followPaths(rows: Draft[], named: string | undefined, repairs: Repairs): void {
  const separator = named ?? '/';
  const ids = new Set(rows.map(({ id }) => id));
  // N/A is no path.
  const holdsPaths = (values: (string | null)[]) =>
    values.some((value) => value?.includes(separator) && !spellsMissing(value));
  const idsArePaths = holdsPaths([...ids]);
  const oneColumn = idsArePaths && rows.every(({ id, parent }) => id === parent);
  if (!oneColumn && (idsArePaths || !holdsPaths(rows.map(({ parent }) => parent)))) return;

  for (const row of rows) {
    if (row.parent === null || spellsMissing(row.parent)) continue;
    if (oneColumn) {
      const own = row.id.endsWith(separator) ? row.id.slice(0, -separator.length) : row.id;
      const above = own.slice(0, Math.max(0, own.lastIndexOf(separator)));
      row.parent = above === '' ? null : above + row.id.slice(own.length);
      continue;
    }
    // Paths are often padded with zeros, so that they sort.
    const steps = row.parent
      .split(separator)
      .map((step) => step.trim())
      .map((step) => (ids.has(step) ? step : step.replace(/^0+(?=\d+$)/, '')))
      .filter((step) => step !== '');
    if (steps.at(-1) === row.id) steps.pop();
    const nearest = steps.findLast((step) => ids.has(step));
    if (nearest !== undefined && nearest !== steps.at(-1)) count(repairs, 'reattached-orphan');
    row.parent = nearest ?? steps.at(-1) ?? null;
  }
}

/** Reddit writes a parent as t1_<comment> or t3_<post>, and an id without that prefix. */
export function withoutKind(id: string): string {
  return id.replace(/^t[13]_/, '');
}

export function dropKinds(rows: Draft[]): void {
  if (rows.some(({ id }) => id !== withoutKind(id))) return;
  for (const row of rows) row.parent &&= withoutKind(row.parent);
}
