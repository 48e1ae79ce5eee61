import type { DataFormat, Reader } from '../corpus.ts';
import { brexit, type BrexitInputs } from './brexit.ts';
import { contextAbuse, type ContextAbuseInputs } from './context-abuse.ts';
import { convoKit, type ConvoKitInputs } from './convokit.ts';
import { etc, type EtcInputs } from './etc.ts';
import type { ExportInputs } from './export-files.ts';
import { kialo } from './kialo.ts';
import { mftc, type MftcInputs } from './mftc.ts';
import { reddit } from './reddit.ts';
import { rumourEval, type RumourEvalInputs } from './rumoureval.ts';
import { sdk, type SdkInputs } from './sdk.ts';
import { table, type TableInputs } from './table.ts';
import { twitter } from './twitter.ts';

export type IngestInputs =
  | TableInputs
  | RumourEvalInputs
  | SdkInputs
  | ContextAbuseInputs
  | BrexitInputs
  | EtcInputs
  | MftcInputs
  | ConvoKitInputs
  | ExportInputs;

/** In the order in which they try to recognise a path. */
export const READERS: Record<DataFormat, Reader<IngestInputs>> = {
  sdk,
  rumoureval: rumourEval,
  'context-abuse': contextAbuse,
  brexit,
  etc,
  mftc,
  convokit: convoKit,
  reddit,
  twitter,
  kialo,
  table,
};
