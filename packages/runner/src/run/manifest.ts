import { existsSync } from 'node:fs';
import { isAbsolute, join, sep } from 'node:path';
import { type JsonArtifact, splitMoveSchema, storedModelSchema, UserError } from '@threadwise/contracts';
import type { Pipeline } from '@threadwise/pipeline';
import { replaceFile } from '@threadwise/store';
import { readJson, writeJson } from '@threadwise/tables';
import * as z from 'zod';
import { firstRunSchema } from './first-models.ts';

/** `path` is relative to the manifest's folder. */
const copy = z.object({ digest: z.string(), path: z.string() });

const schema = z.object({
  tasks: z.array(
    z.object({
      id: z.string(),
      key: z.string(),
      outputs: z.array(z.object({ name: z.string(), ...copy.shape })),
      facts: z.unknown().optional(),
    }),
  ),
  /** The last run that reached its results, whose models `predict` and `export` use. */
  evaluated: z
    .object({
      tasks: z.array(z.object({ id: z.string(), key: z.string() })),
      models: z.array(storedModelSchema).optional(),
      /** In their place, in the first release. */
      runs: z.array(firstRunSchema).optional(),
      /** Those that its report tells of. */
      moves: z.array(splitMoveSchema).optional(),
    })
    .optional(),
  /** Only while the folder is being laid out: every file that may be there. */
  unsettled: z.array(copy).optional(),
});

export type Copy = z.infer<typeof copy>;
type Manifest = z.infer<typeof schema>;
const MANIFEST: JsonArtifact<Manifest> = { kind: 'manifest', version: 1, schema };

export function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  return replaceFile(join(folder, 'manifest.json'), (temporary) => writeJson(temporary, MANIFEST, manifest));
}

/** Empty before the first run. */
export async function readManifest(folder: string): Promise<Manifest> {
  const file = join(folder, 'manifest.json');
  if (!existsSync(file)) return { tasks: [] };
  return readJson(file, MANIFEST).catch(() => {
    throw new UserError(
      `${file} is not a manifest of threadwise. Move it, and run again; no task is repeated.`,
    );
  });
}

/** The files that earlier runs put in `folder`. A path that leads out of it is not believed. */
export async function readCopies(folder: string): Promise<Copy[]> {
  const { tasks, unsettled = [] } = await readManifest(folder);
  // What stays in the store goes by its digest there.
  const outputs = tasks
    .flatMap(({ outputs }) => outputs)
    .filter(({ name, path }) => path.replaceAll(sep, '/').endsWith(`/${name}`));
  return [...outputs, ...unsettled].filter(({ path }) => !isAbsolute(path) && !path.includes('..'));
}

export function artifactsFolder({ root, name }: Pick<Pipeline, 'root' | 'name'>): string {
  return join(root, 'artifacts', name);
}
