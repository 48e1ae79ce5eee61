import type { ParquetTable } from '../format.ts';

/**
 * A node of the forest. Every value depends only on the path from the root, so it holds in each chain
 * through the message. In a file, a parent comes before its replies.
 */
export interface Message {
  id: string;
  parent: string | null;
  /** The id of the initial claim. */
  thread: string;
  /** Masked and trimmed. */
  text: string;
  /** 0 for an initial claim; its chain has `depth + 1` claims. */
  depth: number;
  /** The author's rank by first appearance on the path; null in data without authors. */
  localId: number | null;
  /** Whole minutes since the initial claim; null in data without times. */
  minutes: number | null;
  /** Runs of one author's claims on the path; null in data without authors. */
  turns: number | null;
  /** Distinct authors on the path; null in data without authors. A chain is complex when turns > users. */
  users: number | null;
  /** Its cell of data.columns.meta, masked; null without that column. */
  meta: string | null;
}

/** A chain to classify, named by its last message. In SDK data several items may end at one message. */
export interface Item {
  id: string;
  message: string;
  label: string;
}

export const MESSAGES: ParquetTable<Message> = {
  kind: 'messages',
  version: 1,
  columns: {
    id: 'text',
    parent: 'text?',
    thread: 'text',
    text: 'text',
    depth: 'integer',
    localId: 'integer?',
    minutes: 'integer?',
    turns: 'integer?',
    users: 'integer?',
    meta: 'text?',
  },
};

export const ITEMS: ParquetTable<Item> = {
  kind: 'items',
  version: 1,
  columns: { id: 'text', message: 'text', label: 'text' },
};

/** One split in memory: its items, and every message of their chains. */
export interface Forest {
  messages: Message[];
  items: Item[];
}
