import type { RemoteSettings } from '@threadwise/contracts';
import { folderRemote } from './folder-remote.ts';
import { isBucket, type Remote } from './remote.ts';

/** The AWS client is loaded only for a bucket. */
export async function openRemote(settings: RemoteSettings): Promise<Remote> {
  if (!isBucket(settings.url)) return folderRemote(settings.url);
  return (await import('./s3-remote.ts')).s3Remote(settings);
}
