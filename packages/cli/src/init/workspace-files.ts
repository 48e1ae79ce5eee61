import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { originOf } from './origin.ts';

const PLUGIN = 'threadwise/nx-plugin';
const IGNORED = ['node_modules/', '.nx/', '.threadwise/', '/artifacts/', '/data/', '/models/'];
/** Nx works without its install script, and npm warns of each one that is neither allowed nor denied. */
const NEW_MANIFEST = { private: true, type: 'module', allowScripts: { nx: false } };

interface Manifest {
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** Whether `root` is one of our workspaces already. Another kind of Nx workspace is refused. */
export function isWorkspace(root: string): boolean {
  const path = join(root, 'nx.json');
  if (!existsSync(path)) return false;
  // By its text, since Nx allows comments in the file. A checkout names the plugin by its path.
  if (/threadwise\/nx-plugin|scripts\/nx-plugin\.js/.test(readFileSync(path, 'utf8'))) return true;
  throw new UserError(
    `${path} belongs to another Nx workspace. Choose another folder, or install threadwise there, ` +
      `add "${PLUGIN}" to the file's "plugins" and run this again.`,
  );
}

/** Makes `root` an Nx workspace that uses the threadwise in `threadwise`. It adds to the files that are there. */
export function writeWorkspace(root: string, threadwise: string): void {
  const manifest = join(root, 'package.json');
  const theirs: Manifest = existsSync(manifest)
    ? readObject(manifest)
    : { ...NEW_MANIFEST, dependencies: {} };
  const ours: Manifest = readObject(join(threadwise, 'package.json'));
  // Nx is named too, because npm installs none of the dependencies of a folder that it links to.
  const wanted = { nx: ours.dependencies!.nx!, threadwise: originOf(threadwise, root) };
  const lacking = Object.entries(wanted).filter(([name]) => !theirs.devDependencies?.[name]);
  writeObject(manifest, {
    ...theirs,
    dependencies: { ...Object.fromEntries(lacking), ...theirs.dependencies },
  });

  const gitignore = join(root, '.gitignore');
  const lines = existsSync(gitignore) ? readFileSync(gitignore, 'utf8').split(/\r?\n/) : [''];
  const added = IGNORED.filter((line) => !lines.includes(line));
  appendFileSync(gitignore, [...(lines.at(-1) ? [''] : []), ...added, ''].join('\n'));

  writeObject(join(root, 'nx.json'), { ...readObject(join(threadwise, 'nx.json')), plugins: [PLUGIN] });
}

function readObject(path: string): object {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) as object;
  } catch (error) {
    throw new UserError(
      `${path} cannot be read: ${(error as Error).message}. Correct it, and run this again.`,
    );
  }
}

function writeObject(path: string, value: object): void {
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}
