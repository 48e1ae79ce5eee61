import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';

/** node_modules/.package-lock.json, npm's record of what it installed. */
interface Installed {
  packages: Record<string, { resolved?: string; integrity?: string } | undefined>;
}

/**
 * What the package.json in `workspace` must ask for to get the threadwise in `folder`: the tarball or the commit
 * that npm installed it from, or else the folder itself. Never a version, which npm would look up in the registry.
 */
export function originOf(folder: string, workspace: string): string {
  const local = (path: string) => `file:${relative(workspace, path).replaceAll(sep, '/')}`;
  const record = join(folder, '..', '.package-lock.json');
  if (!existsSync(record)) return local(folder);

  const { packages } = JSON.parse(readFileSync(record, 'utf8')) as Installed;
  const { resolved, integrity } = packages[`node_modules/${basename(folder)}`] ?? {};
  if (!resolved?.startsWith('file:')) return resolved ?? local(folder);

  // Each `npm pack` of one version writes the same name, so the file may by now hold other code.
  const tarball = resolve(dirname(dirname(folder)), resolved.slice('file:'.length));
  return local(existsSync(tarball) && integrityOf(tarball) === integrity ? tarball : folder);
}

function integrityOf(file: string): string {
  return `sha512-${createHash('sha512').update(readFileSync(file)).digest('base64')}`;
}
