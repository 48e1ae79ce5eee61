import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { filesUnder, type Workspace } from './workspace.ts';

export interface Manifest {
  tasks: { id: string; key: string; outputs: { name: string; path: string }[] }[];
}

const digest = (file: string) => createHash('sha256').update(readFileSync(file)).digest('hex');

export function readManifest({ read }: Workspace, name: string): Manifest {
  return JSON.parse(read(`artifacts/${name}/manifest.json`)) as Manifest;
}

/** The digest of every file that a pipeline has laid out, and of its weights. The manifest and the history hold times, so not those. */
export function resultBytes(workspace: Workspace, name: string): Record<string, string> {
  const folder = workspace.path('artifacts', name);
  const files = filesUnder(folder).map((file) => [relative(folder, file), file] as const);
  const weights = readManifest(workspace, name).tasks.flatMap(({ id, outputs }) =>
    outputs
      .filter((output) => output.name.endsWith('.safetensors'))
      .map(({ path }) => [`weights of ${id}`, workspace.path('artifacts', name, path)] as const),
  );
  return Object.fromEntries(
    [...files, ...weights].flatMap(([place, file]) =>
      place === 'manifest.json' || place.startsWith('history/') ? [] : [[place, digest(file)]],
    ),
  );
}

/** Runs a pipeline through nx, and gives the tasks that really ran: those whose record was written, even anew. */
export async function runThroughNx(workspace: Workspace, name: string): Promise<string[]> {
  const stamps = () =>
    filesUnder(workspace.path('.threadwise/records')).map((file) => `${file} ${statSync(file).mtimeMs}`);
  const before = new Set(stamps());
  const { code, stdout, stderr } = await workspace.nx('run', `pipeline:${name}`);
  if (code !== 0) throw new Error(`nx run pipeline:${name} exited with ${String(code)}:\n${stdout}${stderr}`);
  const { tasks } = readManifest(workspace, name);
  return stamps()
    .filter((stamp) => !before.has(stamp))
    .map((stamp) => tasks.find(({ key }) => stamp.includes(key))?.id ?? stamp)
    .sort();
}

export function trainings(ids: string[]): string[] {
  // A record that no task of the pipeline has is kept, so that wasted work shows.
  return ids.filter((id) => /^(train\/|trial\/|\/)/.test(id));
}
