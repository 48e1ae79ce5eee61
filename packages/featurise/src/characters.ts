import { join } from 'node:path';
import { bySplit, codePoints, INPUT_STATISTICS, SPLITS, type Task, writeJson } from '@threadwise/contracts';
import { sampleThreads } from './sample.ts';
import { emptyStatistics, type ForestFiles, readForest, writeSequences } from './split-files.ts';

export interface CharactersSettings {
  /** The share of training items to keep, in whole threads; 1 keeps all. */
  trainShare: number;
}

export type CharactersInputs = ForestFiles;

/** Writes <split>.arrow with the code points of each target's text as its tokens, and statistics.json. */
export const characters: Task<CharactersSettings, CharactersInputs> = async ({ trainShare }, inputs, out) => {
  const splits = bySplit(emptyStatistics);
  for (const split of SPLITS) {
    const { messages, items } = sampleThreads(
      await readForest(inputs, split),
      split === 'train' ? trainShare : 1,
    );
    const texts = new Map(messages.map(({ id, text }) => [id, text]));
    const sequences = items.map(({ id, label, message }) => ({
      id,
      label,
      tokens: codePoints(texts.get(message)!),
    }));
    await writeSequences(out, split, sequences);
    splits[split].items = sequences.length;
    splits[split].tokens = sequences.reduce((count, { tokens }) => count + tokens.length, 0);
  }
  await writeJson(join(out, 'statistics.json'), INPUT_STATISTICS, { splits });
};
