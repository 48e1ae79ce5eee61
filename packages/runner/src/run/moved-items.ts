import { join } from 'node:path';
import type { SplitMove } from '@threadwise/contracts';
import { type Graph, ingests, type Pipeline } from '@threadwise/pipeline';
import { digestFile, findRecord } from '@threadwise/store';
import { artifactsFolder, readManifest } from './manifest.ts';
import { type Outcome, type Outcomes, storedOutcome } from './outcome.ts';

/**
 * The items that changed split since the last run that reached its results. While the data is ingested as it was
 * then, that run's own moves stand, so that a rerun makes the same report.
 */
export async function movedItems(pipeline: Pipeline, graph: Graph, outcomes: Outcomes): Promise<SplitMove[]> {
  const { evaluated } = await readManifest(artifactsFolder(pipeline));
  const keyThen = (id: string) => evaluated?.tasks.find((task) => task.id === id)?.key;
  const changed = ingests(graph).filter(({ id }) => keyThen(id) !== outcomes.get(id)!.key);
  if (changed.length === 0) {
    // A subset may have been taken out since.
    const subsets = ingests(graph).map(({ subset = null }) => subset);
    return evaluated?.moves?.filter(({ subset }) => subsets.includes(subset)) ?? [];
  }

  const moves: SplitMove[] = [];
  for (const { id, subset = null } of changed) {
    const key = keyThen(id);
    const before = key === undefined ? undefined : await earlierFiles(pipeline, key);
    if (!before) continue;
    // Loaded on demand, since it reads Parquet.
    const { findMoves } = await import('../plan/moves.ts');
    for (const { from, to, items } of await findMoves(before, outcomes.get(id)!.files))
      moves.push({ subset, from, to, items: items.length });
  }
  return moves;
}

/** An earlier task's outputs: in the store, or else their copies in artifacts/, if those are as they were laid out. */
async function earlierFiles(pipeline: Pipeline, key: string): Promise<Outcome['files'] | undefined> {
  const record = await findRecord(pipeline.store, key);
  if (record) return storedOutcome(pipeline.store, record, 'cached').files;

  const folder = artifactsFolder(pipeline);
  const task = (await readManifest(folder)).tasks.find((other) => other.key === key);
  if (!task) return undefined;
  const files: Outcome['files'] = {};
  for (const { name, digest, path } of task.outputs) {
    files[name] = { digest, path: join(folder, path) };
    if ((await digestFile(files[name].path).catch(() => null)) !== digest) return undefined;
  }
  return files;
}
