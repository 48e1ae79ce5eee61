/** Held-out items that training has seen: those in a training thread, and copies of a training text. */
import * as z from 'zod';
import type { ParquetTable } from '../format.ts';

const count = z.int().nonnegative();

export const seenCountsSchema = z.object({
  /** All that are held out. */
  items: count,
  /** Without those that are copies too. */
  inTrainingThread: count,
  copies: count,
  /** Whether the rest can bear a choice or a verdict. */
  enoughUnseen: z.boolean(),
});

export type SeenCounts = z.infer<typeof seenCountsSchema>;

export interface Sighting {
  /** "thread", "copy", or null for an item that training has not seen. */
  seen: string | null;
}

/** A row for each test item. */
export interface TestSighting extends Sighting {
  id: string;
  /** Equal for the items of one conversation, even where absent parents cut it into several trees. */
  conversation: number;
  /** As `seen`, for a system that trains on the validation split too. */
  seenInDevelopment: string | null;
}

export const TEST_SIGHTINGS: ParquetTable<TestSighting> = {
  kind: 'test-sightings',
  version: 1,
  columns: { id: 'text', conversation: 'integer', seen: 'text?', seenInDevelopment: 'text?' },
};
