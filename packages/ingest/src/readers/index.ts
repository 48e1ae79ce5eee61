import type { DataFormat, Reader } from '../corpus.ts';
import { contextAbuse, type ContextAbuseInputs } from './context-abuse.ts';
import { rumourEval, type RumourEvalInputs } from './rumoureval.ts';
import { sdk, type SdkInputs } from './sdk.ts';
import { table, type TableInputs } from './table.ts';

export type IngestInputs = TableInputs | RumourEvalInputs | SdkInputs | ContextAbuseInputs;

/** In the order in which they try to recognise a path. */
export const READERS: Record<DataFormat, Reader<IngestInputs>> = {
  sdk,
  rumoureval: rumourEval,
  'context-abuse': contextAbuse,
  table,
};
