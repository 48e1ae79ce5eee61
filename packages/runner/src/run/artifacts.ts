import { constants, existsSync, realpathSync, statSync } from 'node:fs';
import { copyFile, rm, rmdir, utimes } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { CHECK, EVALUATE, type Graph, type Pipeline, TASK_KINDS, type TaskNode } from '@threadwise/pipeline';
import { digestFile, isWeights, replaceFile } from '@threadwise/store';
import { describeModels } from './describe-models.ts';
import { artifactsFolder, type Copy, readCopies, readManifest, writeManifest } from './manifest.ts';
import type { Outcomes } from './outcome.ts';

/**
 * Puts this run's outputs in artifacts/<name>, and removes an earlier run's. They are copies, so editing one cannot
 * damage the store. Weights stay in the store, where manifest.json names them. The folder may hold, or be a link to,
 * a user's own files, so only what the manifest lists is ever replaced or removed.
 */
export async function layOutArtifacts(pipeline: Pipeline, graph: Graph, outcomes: Outcomes): Promise<void> {
  const folder = artifactsFolder(pipeline);
  const copies = new Map<string, Copy & { blob: string }>();
  const tasks = graph.nodes.flatMap((node) => {
    const { key, files, facts } = outcomes.get(node.id)!;
    if (node.type !== 'task' || key === undefined) return [];
    const outputs = Object.entries(files).map(([name, { path: blob, digest }]) => {
      const path = isCopied(node, name) ? join(node.folder, name) : relative(folder, blob);
      if (isCopied(node, name)) copies.set(path, { path, digest, blob });
      return { name, digest, path };
    });
    return [{ id: node.id, key, outputs, facts }];
  });

  const earlier = await readCopies(folder);
  const listed = new Set(earlier.map(({ path }) => path));
  for (const copy of copies.values()) {
    const place = join(folder, copy.path);
    if (listed.has(copy.path) || !existsSync(place) || (await isIntact(folder, copy))) continue;
    throw new UserError(`${place} is in the way of an output. Move it, and run again; no task is repeated.`);
  }

  const { evaluated } = await readManifest(folder);
  // A file is listed before it is written and until it is removed, so a run that is killed loses track of none.
  await writeManifest(folder, { tasks: [], evaluated, unsettled: [...earlier, ...copies.values()] });
  const sources = sourceFiles(outcomes);
  for (const copy of earlier) {
    const place = join(folder, copy.path);
    if (copies.has(copy.path) || !(await isIntact(folder, copy)) || sources.has(realpathSync(place)))
      continue;
    await rm(place, { force: true });
    await removeEmpty(dirname(place), folder);
  }
  for (const { path, blob } of copies.values()) await refresh(join(folder, path), blob);
  const latest = outcomes.has(EVALUATE)
    ? {
        tasks: tasks.map(({ id, key }) => ({ id, key })),
        models: await describeModels(pipeline, graph, outcomes),
        moves: outcomes.get(CHECK)?.moves,
      }
    : evaluated;
  await writeManifest(folder, { tasks, evaluated: latest });
}

/** Weights are not, nor a model's own probabilities, which class weights have shifted: `calibrate` gives the true ones. */
function isCopied({ kind }: TaskNode, output: string): boolean {
  return !isWeights(output) && TASK_KINDS[kind].outputs?.[output] !== 'raw';
}

async function isIntact(folder: string, { path, digest }: Copy): Promise<boolean> {
  return (await digestFile(join(folder, path)).catch(() => null)) === digest;
}

/** An earlier output can be one of these: a system's predictions, now given as made elsewhere. */
function sourceFiles(outcomes: Outcomes): Set<string> {
  const files = [...outcomes.values()].flatMap(({ files }) => Object.values(files));
  return new Set(files.flatMap(({ path, source }) => (source && existsSync(path) ? realpathSync(path) : [])));
}

/** `rmdir` refuses a folder that holds anything, and a link. */
async function removeEmpty(start: string, top: string): Promise<void> {
  for (let folder = start; folder !== top; folder = dirname(folder))
    await rmdir(folder).catch(() => undefined);
}

/** A copy takes its blob's modification time, by which an untouched one is known and not written again. */
async function refresh(copy: string, blob: string): Promise<void> {
  const [wanted, found] = [statSync(blob), statSync(copy, { throwIfNoEntry: false })];
  if (found?.size === wanted.size && Math.abs(found.mtimeMs - wanted.mtimeMs) < 0.01) return;
  await replaceFile(copy, async (temporary) => {
    await copyFile(blob, temporary, constants.COPYFILE_FICLONE);
    await utimes(temporary, wanted.atime, wanted.mtimeMs / 1000);
  });
}
