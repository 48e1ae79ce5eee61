import type { DataFormat, Reader } from '../corpus.ts';
import { brexit, type BrexitInputs } from './brexit.ts';
import { contextAbuse, type ContextAbuseInputs } from './context-abuse.ts';
import { etc, type EtcInputs } from './etc.ts';
import { mftc, type MftcInputs } from './mftc.ts';
import { rumourEval, type RumourEvalInputs } from './rumoureval.ts';
import { sdk, type SdkInputs } from './sdk.ts';
import { table, type TableInputs } from './table.ts';

export type IngestInputs =
  TableInputs | RumourEvalInputs | SdkInputs | ContextAbuseInputs | BrexitInputs | EtcInputs | MftcInputs;

/** In the order in which they try to recognise a path. */
export const READERS: Record<DataFormat, Reader<IngestInputs>> = {
  sdk,
  rumoureval: rumourEval,
  'context-abuse': contextAbuse,
  brexit,
  etc,
  mftc,
  table,
};
