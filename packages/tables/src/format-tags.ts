import { type Format, UserError } from '@threadwise/contracts';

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
