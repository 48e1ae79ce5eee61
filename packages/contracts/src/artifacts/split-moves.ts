import * as z from 'zod';
import { SPLITS } from '../splits.ts';

/** How many items went from one split to another between two runs. */
export const splitMoveSchema = z.object({
  subset: z.string().nullable(),
  from: z.enum(SPLITS),
  to: z.enum(SPLITS),
  items: z.int(),
});

export type SplitMove = z.infer<typeof splitMoveSchema>;

/** What both the run and its report say. There must be a move. */
export function describeMoves(moves: SplitMove[]): string {
  const total = moves.reduce((sum, { items }) => sum + items, 0);
  const counts = moves.map(
    ({ subset, from, to, items }) =>
      `${items} from ${from} to ${to}${subset === null ? '' : ` in ${subset}`}`,
  );
  return (
    `${total} item${total === 1 ? '' : 's'} changed split (${counts.join(', ')}), so the scores are not comparable ` +
    'with those of the last run before that change. To keep splits put, give them in the data, or use ' +
    'data.split.method: hashed and leave its seed, its shares and the initial claims as they are.'
  );
}
