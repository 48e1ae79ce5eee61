import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome } from '@threadwise/hub';
import { compareText } from '@threadwise/lists';

/** The nearest folder, from `start` up, that holds nx.json; else `start` itself. */
export function findWorkspace(start: string): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, 'nx.json'))) return folder;
    if (dirname(folder) === folder) return resolve(start);
  }
}

/** Where a path in a pipeline file leads. */
export function absolutePath(root: string, path: string): string {
  return resolve(root, expandHome(path));
}

/** Ingest has the last word. A path that exists is never a pattern, whatever its name. */
export function mayBeGlob(path: string): boolean {
  return /[*?[{(]/.test(path) && !existsSync(path);
}

export function pipelinePath(root: string, name: string): string {
  return join(root, 'pipelines', `${name}.yaml`);
}

export function pipelineNames(root: string): string[] {
  const folder = join(root, 'pipelines');
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => basename(file, '.yaml'))
    .sort(compareText);
}
