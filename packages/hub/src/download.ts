import { join } from 'node:path';
import { isUserError, type Progress, UserError } from '@threadwise/contracts';
import { readEncoderConfig } from '@threadwise/tables';
import { FILE_NAMES, type FileName, missingFile } from './encoder-files.ts';
import { hubEnvironment, type HubEnvironment } from './environment.ts';
import { describeFile, type RemoteFile, tokenHeader } from './hub-client.ts';
import { addFile, cachedSnapshot, repositoryFolder, setMain, snapshotFolder } from './repository-cache.ts';
import { openBody, withProgress } from './request.ts';
import { reasonOf } from './retries.ts';

export interface Wanted {
  repository: string;
  files: readonly FileName[];
  /** Where a folder of this name was looked for. */
  triedFolder: string;
  progress: (progress: Progress) => void;
}

/** The cache folder that holds the wanted files. A complete copy is used as it is, so results never drift. */
export async function snapshotOf(wanted: Wanted): Promise<string> {
  const hub = hubEnvironment();
  const { repository, files, triedFolder } = wanted;
  const folder = repositoryFolder(hub.cache, repository);
  const cached = await cachedSnapshot(folder, files);
  if (cached !== null) return cached;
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

/** Everything that can rule the encoder out comes before the first large file. */
async function download(hub: HubEnvironment, folder: string, wanted: Wanted): Promise<string> {
  const { repository, files, triedFolder, progress } = wanted;
  const add = (file: RemoteFile) =>
    addFile(folder, file, async (start) =>
      withProgress(file, await openBody(file, start, tokenHeader(hub)), progress),
    );

  const config = await describeFile(hub, repository, 'main', FILE_NAMES.config);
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

  const others: RemoteFile[] = [];
  for (const name of files.filter((name) => name !== config.name)) {
    const file = await describeFile(hub, repository, config.commit, name);
    if (!file) throw missingFile(repository, name);
    others.push({ ...file, commit: config.commit });
  }
  for (const file of others) await add(file);
  await setMain(folder, config.commit);
  return snapshot;
}
