import { UserError } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';

/** Tables of real messages pack to between a third and a thirtieth. */
const MAX_RATIO = 100;
/** So much is read however well it was packed. */
export const HARMLESS_BYTES = 20_000_000;

/** Refuses a small file that stands for more than memory holds, as one value repeated without end does. */
export function checkInflation(path: string, packedBytes: number, unpackedBytes: number): void {
  if (unpackedBytes <= Math.max(HARMLESS_BYTES, MAX_RATIO * packedBytes)) return;
  throw new UserError(
    `${path} unpacks to more than the limit of ${MAX_RATIO} times its size. ` +
      'If it is sound, unpack it, or save it as CSV or JSON Lines.',
  );
}

/** Of the texts among a row's cells. A file may hold a text once and refer to it from any number of cells. */
export function textLength(cells: unknown[]): number {
  return sum(cells, (cell) => (typeof cell === 'string' ? cell.length : 0));
}
