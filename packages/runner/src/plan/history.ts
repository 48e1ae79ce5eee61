import type { Pipeline } from '@threadwise/pipeline';
import { readRecord, type TaskRecord } from '@threadwise/store';
import { artifactsFolder, readManifest } from '../run/manifest.ts';

/** By the id of the task. `record` is absent where the store no longer has it. */
export type LastRun = ReadonlyMap<string, { key: string; record: TaskRecord | undefined }>;

/** The tasks of the pipeline's last finished run, which its manifest lists. */
export async function readLastRun(pipeline: Pipeline): Promise<LastRun> {
  const { tasks } = await readManifest(artifactsFolder(pipeline));
  const last = new Map<string, { key: string; record: TaskRecord | undefined }>();
  for (const { id, key } of tasks) last.set(id, { key, record: await readRecord(pipeline.store, key) });
  return last;
}
