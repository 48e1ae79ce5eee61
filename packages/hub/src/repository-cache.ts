// The layout of Python's huggingface_hub, so that each finds what the other has downloaded:
//   models--<owner>--<name>/refs/<revision>            a commit
//   models--<owner>--<name>/blobs/<etag>               a file's content
//   models--<owner>--<name>/snapshots/<commit>/<file>  a link to its blob
//   models--<owner>--<name>/.no_exist/<commit>/<file>  empty, for a file that the commit lacks
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { type Download, fetchBlob } from './fetch-blob.ts';
import type { RemoteFile } from './hub-client.ts';

export function repositoryFolder(cache: string, repository: string): string {
  return join(cache, ['models', ...repository.split('/')].join('--'));
}

export function snapshotFolder(folder: string, commit: string): string {
  return join(folder, 'snapshots', commit);
}

const isCommit = (revision: string) => /^[0-9a-f]{40}$/.test(revision);

/** The snapshot that a revision stood for when it was last downloaded. It may lack files. */
export async function cachedSnapshot(folder: string, revision: string): Promise<string | null> {
  if (isCommit(revision)) return snapshotFolder(folder, revision);
  const ref = join(folder, 'refs', revision);
  return existsSync(ref) ? snapshotFolder(folder, (await readFile(ref, 'utf8')).trim()) : null;
}

export async function setRevision(folder: string, revision: string, commit: string): Promise<void> {
  if (!isCommit(revision))
    await publish(folder, join(folder, 'refs', revision), (draft) => writeFile(draft, commit));
}

const absence = (folder: string, commit: string, name: string) => join(folder, '.no_exist', commit, name);

export const isKnownAbsent = (folder: string, commit: string, name: string): boolean =>
  existsSync(absence(folder, commit, name));

export async function markAbsent(folder: string, commit: string, name: string): Promise<void> {
  await mkdir(dirname(absence(folder, commit, name)), { recursive: true });
  await writeFile(absence(folder, commit, name), '');
}

/** Puts a file into its snapshot. `download` is called only if the content is not in the cache yet. */
export async function addFile(folder: string, file: RemoteFile, download: Download): Promise<void> {
  const pointer = join(snapshotFolder(folder, file.commit), file.name);
  if (existsSync(pointer)) return;
  const blob = join(folder, 'blobs', file.etag);
  if (!existsSync(blob)) await fetchBlob(blob, file, download);
  // Windows allows symbolic links only to privileged users.
  await publish(folder, pointer, (draft) =>
    process.platform === 'win32' ? link(blob, draft) : symlink(relative(dirname(pointer), blob), draft),
  );
}

/** Makes `path` appear whole or not at all, also when two processes write it at once. */
async function publish(folder: string, path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(folder, 'blobs', `${randomUUID()}.incomplete`);
  await mkdir(dirname(draft), { recursive: true });
  await mkdir(dirname(path), { recursive: true });
  try {
    await write(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
