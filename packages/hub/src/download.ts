import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isUserError, type Progress, UserError } from '@threadwise/contracts';
import { readEncoderConfig } from '@threadwise/tables';
import { FILE_NAMES, filesOf, type Form, FORMS, missingPart, type Part } from './encoder-files.ts';
import { hubEnvironment, type HubEnvironment } from './environment.ts';
import { describeFile, type RemoteFile, tokenHeader } from './hub-client.ts';
import {
  addFile,
  cachedSnapshot,
  isKnownAbsent,
  markAbsent,
  repositoryFolder,
  setRevision,
  snapshotFolder,
} from './repository-cache.ts';
import { openBody, withProgress } from './request.ts';
import { reasonOf } from './retries.ts';
import { usualForm } from './usual-form.ts';

export interface Wanted {
  repository: string;
  /** A branch, a tag or a commit. */
  revision: string;
  /** Besides the config. */
  parts: readonly Part[];
  /** Where a folder of this name was looked for. */
  triedFolder: string;
  progress: (progress: Progress) => void;
}

/** The cache folder that holds the wanted files. A complete copy is used as it is, so results never drift. */
export async function snapshotOf(wanted: Wanted): Promise<string> {
  const hub = hubEnvironment();
  const { repository, revision, parts, triedFolder } = wanted;
  const folder = repositoryFolder(hub.cache, repository);
  const cached = await cachedSnapshot(folder, revision);
  if (cached !== null && (['config', ...parts] as const).every((part) => holds(folder, cached, part, hub)))
    return cached;
  if (hub.offline) {
    throw new UserError(
      `${hub.offline} is set, but the cache ${hub.cache} has no complete copy of the encoder ${repository}, ` +
        `and there is no folder ${triedFolder}. Run once without ${hub.offline}, or give the encoder's folder.`,
    );
  }
  try {
    return await download(hub, folder, wanted);
  } catch (error) {
    if (isUserError(error)) throw error;
    const { path, syscall } = error as NodeJS.ErrnoException;
    const remedy =
      path !== undefined || syscall === 'write'
        ? `Make sure that ${hub.cache} is writable and has room, or set HF_HUB_CACHE to another folder.`
        : "Check the connection, HF_ENDPOINT and HTTPS_PROXY and run again, or give the encoder's folder.";
    throw new UserError(
      `Could not download the encoder ${repository} from ${hub.endpoint}: ${reasonOf(error)}. ${remedy}`,
      {
        cause: error,
      },
    );
  }
}

/** An older program may have left a later form. Its bytes would differ from a teammate's, so it serves only offline. */
function holds(folder: string, snapshot: string, part: Part, { offline }: HubEnvironment): boolean {
  const isWhole = (form: Form) => filesOf(form, snapshot).every((name) => existsSync(join(snapshot, name)));
  const isAbsent = ({ files }: Form) => files.some((name) => isKnownAbsent(folder, basename(snapshot), name));
  const found = FORMS[part].findIndex(isWhole);
  return found >= 0 && (offline !== undefined || FORMS[part].slice(0, found).every(isAbsent));
}
/** Everything that can rule the encoder out comes before the first large file. */
async function download(hub: HubEnvironment, folder: string, wanted: Wanted): Promise<string> {
  const { repository, revision, parts, triedFolder, progress } = wanted;
  const add = (file: RemoteFile) =>
    addFile(folder, file, async (start) =>
      withProgress(file, await openBody(file, start, tokenHeader(hub)), progress),
    );

  const config = await describeFile(hub, repository, revision, FILE_NAMES.config);
  if (!config && revision !== 'main')
    throw new UserError(
      `${hub.endpoint} has no revision ${revision} of the encoder ${repository}. Check the commit, tag or branch after the @, and the name.`,
    );
  if (!config) {
    throw new UserError(
      `The encoder ${repository} was not found: there is no folder ${triedFolder}, and ${hub.endpoint} has no ` +
        'such model with a config.json. Check the name (owner/name). For a private model, ' +
        (hub.token ? 'check that HF_TOKEN is valid and may read it.' : 'set HF_TOKEN to an access token.'),
    );
  }
  const snapshot = snapshotFolder(folder, config.commit);
  await add(config);
  await readEncoderConfig(join(snapshot, config.name), repository);
  const describe = async (names: string[]) => {
    const files = await Promise.all(names.map((name) => describeFile(hub, repository, config.commit, name)));
    for (const [i, file] of files.entries()) if (!file) await markAbsent(folder, config.commit, names[i]!);
    return files.flatMap((file) => (file ? { ...file, commit: config.commit } : []));
  };
  async function filesFor(part: Part): Promise<RemoteFile[]> {
    for (const form of FORMS[part]) {
      const own = await describe(form.files);
      if (own.length < form.files.length) continue;
      // The optional ones come first, so that a snapshot which holds the form holds them too.
      if (!form.isIndex) return [...(await describe(form.optional ?? [])), ...own];
      await add(own[0]!);
      return describe(filesOf(form, snapshot));
    }
    throw missingPart(repository, part);
  }
  const files: RemoteFile[][] = [];
  for (const part of parts) files.push(await filesFor(part));
  for (const [i, part] of parts.entries()) {
    for (const file of files[i]!) await add(file);
    await usualForm(snapshot, part, repository);
  }
  await setRevision(folder, revision, config.commit);
  return snapshot;
}
