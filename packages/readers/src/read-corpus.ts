import type { Corpus } from './corpus.ts';
import { type DataSource, READERS } from './locate.ts';
import type { Repairs } from './repairs.ts';
import { joinLabelFile } from './table/label-file.ts';

export async function readCorpus({ settings, inputs }: DataSource, repairs: Repairs): Promise<Corpus> {
  const corpus = await READERS[settings.format].read(
    inputs,
    { ...settings, labelsApart: inputs.labels !== undefined },
    repairs,
  );
  if (inputs.labels === undefined || settings.skipLabels) return corpus;
  return joinLabelFile(corpus, inputs.labels, settings, repairs);
}
