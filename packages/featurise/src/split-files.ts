import { join } from 'node:path';
import {
  EXAMPLES,
  type Forest,
  type InputStatistics,
  ITEMS,
  MESSAGES,
  POOL_IDS,
  QUERIES,
  type Split,
} from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import {
  appendRows,
  countRows,
  createPacker,
  packedSequences,
  readParquet,
  selectTexts,
  type Sequences,
  textAt,
  type Texts,
  writeParquet,
  writeTokens,
} from '@threadwise/tables';

export interface ForestFiles {
  messages: Record<Split, string>;
  items: Record<Split, string>;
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
 * what the model reads retrains it. The ids go to a file of their own. Test gets no labels.
 */
export async function writeSequences(
  out: string,
  split: Split,
  sequences: Sequences,
  { id, label }: Record<'id' | 'label', Texts>,
): Promise<void> {
  const path = join(out, `${split}.arrow`);
  const byText = (texts: Texts, a: number, b: number) => compareText(textAt(texts, a), textAt(texts, b));
  const order = Array.from({ length: countRows(sequences) }, (_, row) => row).sort(
    split === 'test'
      ? (a, b) => byText(id, a, b)
      : (a, b) => compareTokens(sequences, a, b) || byText(label, a, b) || byText(id, a, b),
  );
  const { tokens, offsets } = sequences;
  const packer = createPacker<Int32Array>(Int32Array, tokens.length);
  const sorted = packedSequences(appendRows(packer, tokens, offsets, order));
  if (split === 'test') await writeTokens(path, QUERIES, { ...sorted, id: selectTexts(id, order) });
  else await writeTokens(path, EXAMPLES, { ...sorted, label: selectTexts(label, order) });

  const ids = order.map((row) => ({ id: textAt(id, row) }));
  await writeParquet(join(out, `ids.${split}.parquet`), POOL_IDS, ids);
}

function compareTokens({ tokens, offsets }: Sequences, a: number, b: number): number {
  const endA = offsets[a + 1]!;
  const endB = offsets[b + 1]!;
  let i = offsets[a]!;
  let j = offsets[b]!;
  for (; i < endA && j < endB; i++, j++) if (tokens[i] !== tokens[j]) return tokens[i]! - tokens[j]!;
  return endA - i - (endB - j);
}
