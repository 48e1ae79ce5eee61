import type { Corpus } from './corpus.ts';
import type { DataSource } from './locate.ts';
import { READERS } from './readers/index.ts';
import type { Repairs } from './repairs.ts';

export function readCorpus({ settings, inputs }: DataSource, repairs: Repairs): Promise<Corpus> {
  return READERS[settings.format].read(inputs, settings, repairs);
}
