import { join } from 'node:path';
import { bySplit, INPUT_STATISTICS, SPLITS, type Task } from '@threadwise/contracts';
import { codePoints, createPacker, packedSequences, textAt, writeJson } from '@threadwise/tables';
import { readPackedForest } from './packed-forest.ts';
import { type Sampled, sampleThreads } from './sample.ts';
import { emptyStatistics, type ForestFiles, writeSequences } from './split-files.ts';

/** Writes <split>.arrow with the code points of each target's text as its tokens, and statistics.json. */
export const characters: Task<Sampled, ForestFiles> = async ({ trainShare }, inputs, out) => {
  const splits = bySplit(emptyStatistics);
  for (const split of SPLITS) {
    const { messages, items } = sampleThreads(
      await readPackedForest(inputs, split),
      split === 'train' ? trainShare : 1,
    );
    const packer = createPacker<Int32Array>(Int32Array);
    for (const message of items.message) {
      packer.append(codePoints(textAt(messages.text, message)));
      packer.endRow();
    }
    const sequences = packedSequences(packer);
    await writeSequences(out, split, sequences, items);
    splits[split].items = items.message.length;
    splits[split].tokens = sequences.tokens.length;
  }
  await writeJson(join(out, 'statistics.json'), INPUT_STATISTICS, { splits });
};
