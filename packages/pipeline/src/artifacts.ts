import { constants, statSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { formatTag } from '@threadwise/contracts';
import { replaceFile } from '@threadwise/store';
import type { GraphNode } from './graph.ts';
import type { Pipeline } from './load-pipeline.ts';
import type { Outcomes } from './outcome.ts';

const MANIFEST = { kind: 'manifest', version: 1 };

export function artifactsFolder({ root, name }: Pipeline): string {
  return join(root, 'artifacts', name);
}

/**
 * Makes artifacts/<name> hold this run's outputs and nothing else. They are copies, so editing one cannot damage
 * the store. Weights stay in the store, where manifest.json names them.
 */
export async function layOutArtifacts(
  pipeline: Pipeline,
  nodes: GraphNode[],
  outcomes: Outcomes,
): Promise<void> {
  const folder = artifactsFolder(pipeline);
  const copies = new Map<string, string>();
  const tasks = nodes.flatMap((node) => {
    const { key, files, facts } = outcomes.get(node.id)!;
    if (node.type !== 'task' || key === undefined) return [];
    const outputs = Object.entries(files).map(([name, { path, digest }]) => {
      const place = name.endsWith('.safetensors') ? path : join(folder, node.folder, name);
      if (place !== path) copies.set(place, path);
      return { name, digest, path: relative(folder, place) };
    });
    return [{ id: node.id, key, outputs, facts }];
  });

  const manifest = join(folder, 'manifest.json');
  await mkdir(folder, { recursive: true });
  await removeOthers(folder, [manifest, ...copies.keys()]);
  for (const [copy, blob] of copies) await refresh(copy, blob);
  const text = `${JSON.stringify({ format: formatTag(MANIFEST), tasks }, null, 2)}\n`;
  await replaceFile(manifest, (temporary) => writeFile(temporary, text));
}

async function removeOthers(folder: string, files: string[]): Promise<void> {
  const wanted = new Set<string>();
  for (const file of files) for (let path = file; path !== folder; path = dirname(path)) wanted.add(path);
  for (const name of await readdir(folder, { recursive: true })) {
    if (!wanted.has(join(folder, name))) await rm(join(folder, name), { recursive: true, force: true });
  }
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
