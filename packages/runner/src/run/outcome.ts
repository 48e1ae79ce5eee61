import {
  DATA_SUMMARY,
  type DataSummary,
  type Forest,
  ITEMS,
  MESSAGES,
  type Split,
  type SplitMove,
} from '@threadwise/contracts';
import { ingestOf, output, parseOutput, type Source } from '@threadwise/pipeline';
import type { DataSource } from '@threadwise/readers';
import { blobPath, type Facts, taskKey, type TaskRecord } from '@threadwise/store';
import { readJson, readParquet } from '@threadwise/tables';

export interface KnownFile {
  path: string;
  digest: string;
  /** Set for a file outside the store, which may change while it is read. */
  source?: Source['kind'];
}

/** What a node came to. It is plain JSON. */
export interface Outcome {
  /** Sources and the check are "read" on every run. */
  state: 'read' | 'cached' | 'ran' | 'skipped';
  files: Record<string, KnownFile>;
  /** Of a task that was not skipped. */
  key?: string;
  facts?: Facts;
  /** Of the data source, whose `files` go by their paths. */
  data?: DataSource;
  /** Of an encoder source: its hub name or its folder's base name, its commit on the hub, and its longest input. */
  encoder?: { name: string; commit?: string; maxTokens: number };
  /** Of the data's check, if items have changed split. */
  moves?: SplitMove[];
}

export const SKIPPED: Outcome = { state: 'skipped', files: {} };

/** By the id of the node. */
export type Outcomes = ReadonlyMap<string, Outcome>;

export function fileOf(outcomes: Outcomes, reference: string): KnownFile {
  const { id, file } = parseOutput(reference);
  const found = outcomes.get(id)?.files[file];
  if (!found) throw new Error(`${id} gave no ${file}`);
  return found;
}

export function storedOutcome(store: string, record: TaskRecord, state: Outcome['state']): Outcome {
  const files = record.outputs.map(
    ({ name, digest }) => [name, { path: blobPath(store, digest), digest }] as const,
  );
  return { state, key: taskKey(record.ingredients), facts: record.facts, files: Object.fromEntries(files) };
}

export function readSummary(outcomes: Outcomes, subset?: string): Promise<DataSummary> {
  return readJson(ingested(outcomes, 'summary.json', subset), DATA_SUMMARY);
}

function ingested(outcomes: Outcomes, file: string, subset?: string): string {
  return fileOf(outcomes, output(ingestOf(subset), file)).path;
}

export function readItems(outcomes: Outcomes, split: Split, subset?: string): Promise<Forest['items']> {
  return readParquet(ingested(outcomes, `items.${split}.parquet`, subset), ITEMS);
}

/** What ingest made of a split. */
export async function readForest(outcomes: Outcomes, split: Split, subset?: string): Promise<Forest> {
  return {
    messages: await readParquet(ingested(outcomes, `messages.${split}.parquet`, subset), MESSAGES),
    items: await readItems(outcomes, split, subset),
  };
}
