import { join } from 'node:path';
import {
  bySplit,
  type Control,
  INPUT_STATISTICS,
  type Split,
  SPLITS,
  type Task,
} from '@threadwise/contracts';
import { codePoints, createPacker, packedSequences, textAt, writeJson } from '@threadwise/tables';
import { type PackedForest, readPackedForest } from './packed-forest.ts';
import { type Sampled, sampleThreads } from './sample.ts';
import { emptyStatistics, type ForestFiles, writeSequences } from './split-files.ts';
import { structureRows } from './structure-rows.ts';

/** The tasks that make what a model without a tokenizer reads. */

/** Each target's text as its code points. */
export const characters: Task<Sampled, ForestFiles> = ({ trainShare }, inputs, out) =>
  writeRows(trainShare, inputs, out, function* ({ messages, items }) {
    for (const message of items.message) yield codePoints(textAt(messages.text, message));
  });

/** The features of each item's chain. */
export const structure: Task<Sampled & { control: Control | null }, ForestFiles> = (
  { trainShare, control },
  inputs,
  out,
) => writeRows(trainShare, inputs, out, (forest, split) => structureRows(forest, split, control));

/** Writes <split>.arrow with each item's row as its tokens, and statistics.json. */
async function writeRows(
  trainShare: number,
  inputs: ForestFiles,
  out: string,
  rowsOf: (forest: PackedForest, split: Split) => Iterable<Int32Array>,
): Promise<void> {
  const splits = bySplit(emptyStatistics);
  for (const split of SPLITS) {
    const forest = sampleThreads(await readPackedForest(inputs, split), split === 'train' ? trainShare : 1);
    const packer = createPacker<Int32Array>(Int32Array);
    for (const row of rowsOf(forest, split)) {
      packer.append(row);
      packer.endRow();
    }
    const sequences = packedSequences(packer);
    await writeSequences(out, split, sequences, forest.items);
    splits[split].items = forest.items.message.length;
    splits[split].tokens = sequences.tokens.length;
  }
  await writeJson(join(out, 'statistics.json'), INPUT_STATISTICS, { splits });
}
