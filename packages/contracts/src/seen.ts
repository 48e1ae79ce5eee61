/** Held-out items that training has seen: those in a training thread, and copies of a training text. */
import * as z from 'zod';
import type { ParquetTable } from './parquet-table.ts';

/** With fewer items left, a score is mostly chance. A small split may have fewer, if it keeps half of its own. */
const FEWEST_UNSEEN = 20;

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

type Sighted = Sighting & { label: string };

export function countSeen(items: readonly Sighted[]): SeenCounts {
  const unseen = items.filter(({ seen }) => seen === null);
  const labels = new Set(unseen.map(({ label }) => label));
  return {
    items: items.length,
    inTrainingThread: items.filter(({ seen }) => seen === 'thread').length,
    copies: items.filter(({ seen }) => seen === 'copy').length,
    enoughUnseen:
      unseen.length === items.length ||
      (labels.size > 1 && unseen.length >= Math.min(FEWEST_UNSEEN, items.length / 2)),
  };
}

/** Whether the held-out items of an experiment can bear a verdict. */
export function hasEnoughUnseen(seen: Record<string, SeenCounts | null> | null): boolean {
  return Object.values(seen ?? {}).every((counts) => counts?.enoughUnseen ?? true);
}

export function unseenCount({ items, inTrainingThread, copies }: SeenCounts): number {
  return items - inTrainingThread - copies;
}

/** The items to choose epochs, settings and systems on. Too few would choose by chance, so then all are taken. */
export function itemsToChooseOn<Item extends Sighted>(items: readonly Item[]): Item[] {
  const { enoughUnseen } = countSeen(items);
  return items.filter(({ seen }) => seen === null || !enoughUnseen);
}
