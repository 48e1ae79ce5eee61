import { UserError } from './user-error.ts';

/** Every artifact carries its kind and version, so that a later layout can tell it apart and migrate it. */
export interface Format {
  kind: string;
  version: number;
}

export function formatTag({ kind, version }: Format): string {
  return `threadwise/${kind}/${version}`;
}

export function checkFormat(path: string, found: unknown, expected: Format): void {
  if (found === formatTag(expected)) return;
  throw new UserError(
    `${path} has ${typeof found === 'string' ? `the format ${found}` : 'no format tag'}, but ` +
      `${formatTag(expected)} is needed. If a newer threadwise wrote it, upgrade.`,
  );
}
