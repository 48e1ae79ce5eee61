import { join } from 'node:path';
import {
  compareText,
  EXAMPLES,
  type Forest,
  type InputStatistics,
  ITEMS,
  MESSAGES,
  packSequences,
  QUERIES,
  readParquet,
  type Split,
  writeTokens,
} from '@threadwise/contracts';

export interface ForestFiles {
  messages: Record<Split, string>;
  items: Record<Split, string>;
}

export interface Sequence {
  id: string;
  label: string;
  tokens: Int32Array;
}

export type SplitStatistics = InputStatistics['splits'][Split];

export function emptyStatistics(): SplitStatistics {
  return { items: 0, tokens: 0, truncated: 0, claimsDropped: 0, claimsBefore: 0, shortened: 0 };
}

export async function readForest(files: ForestFiles, split: Split): Promise<Forest> {
  return {
    messages: await readParquet(files.messages[split], MESSAGES),
    items: await readParquet(files.items[split], ITEMS),
  };
}

/**
 * Writes <split>.arrow. Training and validation get no ids and are sorted by content, so that only a change in
 * what the model reads retrains it. Test gets no labels.
 */
export async function writeSequences(
  out: string,
  split: Split,
  sequences: readonly Sequence[],
): Promise<void> {
  const path = join(out, `${split}.arrow`);
  const rows = sequences.toSorted(split === 'test' ? (a, b) => compareText(a.id, b.id) : compareContent);
  const packed = packSequences(rows.map((row) => row.tokens));
  if (split === 'test') await writeTokens(path, QUERIES, { ...packed, id: rows.map((row) => row.id) });
  else await writeTokens(path, EXAMPLES, { ...packed, label: rows.map((row) => row.label) });
}

function compareContent({ tokens: a, label }: Sequence, { tokens: b, label: otherLabel }: Sequence): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) if (a[i] !== b[i]) return a[i]! - b[i]!;
  return a.length - b.length || compareText(label, otherLabel);
}
