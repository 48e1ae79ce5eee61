import { join } from 'node:path';
import {
  bySplit,
  INPUT_STATISTICS,
  MESSAGE_TOKENS,
  readTokens,
  RENDERED,
  type Rendered,
  type Split,
  SPLITS,
  type Task,
  unpackSequences,
  writeJson,
  writeParquet,
  type TokenizerFiles,
} from '@threadwise/contracts';
import type { RenderSettings } from './fit.ts';
import { checkInput, featuresOf } from './layouts.ts';
import { createRenderer, type RenderedItem } from './renderer.ts';
import { sampleThreads } from './sample.ts';
import {
  emptyStatistics,
  type ForestFiles,
  readForest,
  type Sequence,
  type SplitStatistics,
  writeSequences,
} from './split-files.ts';

const ITEMS_A_REPORT = 5000;

export interface FeaturiseSettings extends RenderSettings {
  /** The share of training items to keep, in whole threads; 1 keeps all. */
  trainShare: number;
}

export interface FeaturiseInputs extends TokenizerFiles, ForestFiles {
  tokens: Record<Split, string>;
}

/** Writes one input's <split>.arrow for the model, rendered.<split>.parquet for people, and statistics.json. */
export const featurise: Task<FeaturiseSettings, FeaturiseInputs> = async (settings, inputs, out, context) => {
  const forests = {
    train: await readForest(inputs, 'train'),
    validation: await readForest(inputs, 'validation'),
    test: await readForest(inputs, 'test'),
  };
  checkInput(
    settings.input,
    settings.control,
    featuresOf(SPLITS.flatMap((split) => forests[split].messages)),
  );
  forests.train = sampleThreads(forests.train, settings.trainShare);

  const render = await createRenderer(inputs, settings);
  const splits = bySplit(emptyStatistics);
  for (const split of SPLITS) {
    const items = await render(forests[split], split, await readMessageTokens(inputs.tokens[split]));
    const total = forests[split].items.length;
    const sequences: Sequence[] = [];
    // Texts are the bulk of the output, so each is written as it is made and only the tokens are kept.
    function* rows(): Iterable<Rendered> {
      for (const item of items) {
        const { id, label, text, tokens } = item;
        const done = sequences.push({ id, label, tokens });
        if (done % ITEMS_A_REPORT === 0 || done === total) {
          context.progress({ activity: `rendering ${split}`, unit: 'item', done, total });
        }
        tally(splits[split], item);
        yield { id, label, text, tokenCount: tokens.length };
      }
    }
    await writeParquet(join(out, `rendered.${split}.parquet`), RENDERED, rows());
    await writeSequences(out, split, sequences);
  }
  await writeJson(join(out, 'statistics.json'), INPUT_STATISTICS, { splits });
};

async function readMessageTokens(path: string): Promise<Map<string, Int32Array>> {
  const table = await readTokens(path, MESSAGE_TOKENS);
  return new Map(unpackSequences(table).map((tokens, i) => [table.id[i]!, tokens]));
}

function tally(statistics: SplitStatistics, item: RenderedItem): void {
  statistics.items++;
  statistics.tokens += item.tokens.length;
  if (item.shortened) statistics.shortened++;
  if (item.shortened || item.claimsDropped > 0) {
    statistics.truncated++;
    statistics.claimsDropped += item.claimsDropped;
    statistics.claimsBefore += item.claims;
  }
}
