import type { ParquetTable } from '../format.ts';

/** A thread that has an item, in any split. Threads of one group are never parted by a fold or a resample. */
export interface ThreadGroup {
  /** The id of the initial claim. */
  thread: string;
  /** Groups are numbered in the order of their stored texts, so a number can break a tie by content. */
  group: number;
}

export const THREAD_GROUPS: ParquetTable<ThreadGroup> = {
  kind: 'thread-groups',
  version: 1,
  columns: { thread: 'text', group: 'integer' },
};
