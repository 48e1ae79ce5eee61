import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { filesUnder, type Workspace } from './workspace.ts';

/** Runs a command that must succeed, and gives what it prints as JSON. */
export async function jsonOf<T>(workspace: Workspace, ...args: string[]): Promise<T> {
  const { code, stdout, stderr } = await workspace.threadwise(...args, '--json');
  if (code !== 0) throw new Error(`threadwise ${args.join(' ')} exited with ${String(code)}:\n${stderr}`);
  return JSON.parse(stdout) as T;
}

/** The digest of each output of a pipeline's last run, by "<task>:<output>". */
export function outputsOf(workspace: Workspace, name: string): Map<string, string> {
  const { tasks } = JSON.parse(workspace.read(`artifacts/${name}/manifest.json`)) as {
    tasks: { id: string; outputs: { name: string; digest: string }[] }[];
  };
  return new Map(
    tasks.flatMap(({ id, outputs }) => outputs.map(({ name, digest }) => [`${id}:${name}`, digest])),
  );
}

/** Those of `outputs` that a store or a remote's folder holds. */
export function heldIn(folder: string, outputs: Map<string, string>): string[] {
  const names = new Set(filesUnder(folder).map((file) => basename(file)));
  return [...outputs].flatMap(([output, digest]) => (names.has(digest) ? [output] : []));
}

export function holdsMessageText(folder: string, { debates }: Workspace): boolean {
  const texts = debates.flat().map(({ text }) => text);
  return filesUnder(folder).some((file) => {
    const content = readFileSync(file, 'utf8');
    return texts.some((text) => content.includes(text));
  });
}

export function blobOf({ path }: Workspace, digest: string): string {
  return path('.threadwise/blobs', digest.slice(0, 2), digest);
}
