import type { Corpus } from './corpus.ts';
import { type DataSource, READERS } from './locate.ts';
import type { Repairs } from './repairs.ts';
import { joinLabelFile } from './table/label-file.ts';
import { settleVotes } from './votes.ts';

export async function readCorpus({ settings, inputs }: DataSource, repairs: Repairs): Promise<Corpus> {
  const corpus = await READERS[settings.format].read(
    inputs,
    { ...settings, labelsApart: inputs.labels !== undefined },
    repairs,
  );
  const isApart = inputs.labels !== undefined && !settings.skipLabels;
  return settleVotes(
    isApart ? await joinLabelFile(corpus, inputs.labels!, settings, repairs) : corpus,
    settings,
    repairs,
  );
}
