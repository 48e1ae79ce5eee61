import { join } from 'node:path';
import {
  bySplit,
  INPUT_STATISTICS,
  MESSAGE_TOKENS,
  RENDERED,
  type Rendered,
  type Split,
  SPLITS,
  type Task,
  type TokenizerFiles,
} from '@threadwise/contracts';
import { readPackedTokens, type Undecoded, writeJson, writeParquet } from '@threadwise/tables';
import { checkInput, featuresOf } from './check-input.ts';
import type { RenderSettings } from './fit.ts';
import { readPackedForest } from './packed-forest.ts';
import { type RenderedItem, renderForest } from './renderer.ts';
import { type Sampled, sampleThreads } from './sample.ts';
import { emptyStatistics, type ForestFiles, type SplitStatistics, writeSequences } from './split-files.ts';
import { loadTokenizer } from './tokenizer.ts';

const ITEMS_A_REPORT = 5000;

export type FeaturiseSettings = RenderSettings & Sampled;

export interface FeaturiseInputs extends TokenizerFiles, ForestFiles {
  tokens: Record<Split, string>;
}

/** Writes one input's <split>.arrow for the model, rendered.<split>.parquet for people, and statistics.json. */
export const featurise: Task<FeaturiseSettings, FeaturiseInputs> = async (settings, inputs, out, context) => {
  const forests = {
    train: await readPackedForest(inputs, 'train'),
    validation: await readPackedForest(inputs, 'validation'),
    test: await readPackedForest(inputs, 'test'),
  };
  checkInput(settings.input, settings.control, featuresOf(Object.values(forests)));
  forests.train = sampleThreads(forests.train, settings.trainShare);

  const tokenizer = await loadTokenizer(inputs);
  const splits = bySplit(emptyStatistics);
  for (const split of SPLITS) {
    const forest = forests[split];
    const messageTokens = await readPackedTokens(inputs.tokens[split], MESSAGE_TOKENS);
    const { sequences, items } = await renderForest(tokenizer, settings, forest, split, messageTokens);
    const total = forest.items.message.length;
    function* rows(): Iterable<Undecoded<Rendered>> {
      for (const item of items()) {
        tally(splits[split], item);
        const done = splits[split].items;
        if (done % ITEMS_A_REPORT === 0 || done === total) {
          context.progress({ activity: `rendering ${split}`, unit: 'item', done, total });
        }
        yield { id: item.id, label: item.label, text: item.text, tokenCount: item.tokens.length };
      }
    }
    await writeParquet(join(out, `rendered.${split}.parquet`), RENDERED, rows());
    await writeSequences(out, split, sequences, forest.items);
  }
  await writeJson(join(out, 'statistics.json'), INPUT_STATISTICS, { splits });
};

function tally(statistics: SplitStatistics, item: Undecoded<RenderedItem>): void {
  statistics.items++;
  statistics.tokens += item.tokens.length;
  statistics.context = (statistics.context ?? 0) + item.context;
  statistics.contextKept = (statistics.contextKept ?? 0) + item.contextKept;
  if (item.shortened) statistics.shortened++;
  if (item.shortened || item.claimsDropped > 0) {
    statistics.truncated++;
    statistics.claimsDropped += item.claimsDropped;
    statistics.claimsBefore += item.claims;
  }
}
