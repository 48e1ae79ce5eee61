import { ITEMS, type Split, SPLITS } from '@threadwise/contracts';
import { readParquet } from '@threadwise/tables';
import type { Outcome } from '../run/outcome.ts';

export interface Move {
  from: Split;
  to: Split;
  /** The items' ids. */
  items: string[];
}

/** The items that two outputs of ingest put in different splits. One that is in only one of them has not moved. */
export async function findMoves(before: Outcome['files'], after: Outcome['files']): Promise<Move[]> {
  const name = (split: Split) => `items.${split}.parquet`;
  const changed = SPLITS.filter((split) => before[name(split)]!.digest !== after[name(split)]!.digest);
  const idsOf = async (files: Outcome['files'], split: Split) =>
    (await readParquet(files[name(split)]!.path, ITEMS)).map(({ id }) => id);

  const earlier = new Map<string, Split>();
  for (const split of changed) for (const id of await idsOf(before, split)) earlier.set(id, split);
  const moves: Move[] = [];
  for (const to of changed) {
    const ids = await idsOf(after, to);
    for (const from of changed.filter((split) => split !== to)) {
      const items = ids.filter((id) => earlier.get(id) === from);
      if (items.length > 0) moves.push({ from, to, items });
    }
  }
  return moves;
}
