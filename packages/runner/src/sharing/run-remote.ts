import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isUserError, type RemoteSettings, remoteUrlSchema, UserError } from '@threadwise/contracts';
import { absolutePath, dataOf, type Pipeline } from '@threadwise/pipeline';
import {
  isBucket,
  openRemote,
  type Origin,
  RemoteFailure,
  replaceText,
  StoreUnwritable,
  withLock,
} from '@threadwise/store';
import pLimit from 'p-limit';
import { receiptPath } from '../nx/receipt-path.ts';
import type { Run } from '../run/run.ts';

/** A remote that failed is left alone for this long. A run can take days, and then tries it again. */
const REST_MS = 10 * 60_000;

interface Outage {
  since: number;
  warning: string;
  warned: boolean;
}

/** Tasks that ask at once. Those that wait here learn of an outage, and do not each wait for the remote in turn. */
const limit = pLimit(8);
const origins = new WeakMap<Pipeline, Promise<Origin>>();
const outages = new WeakMap<Pipeline, Outage>();

function remoteOf({ remote, root }: Pipeline): RemoteSettings | undefined {
  const settings = typeof remote === 'string' ? { url: remote } : remote;
  return settings && (isBucket(settings.url) ? settings : { url: absolutePath(root, settings.url) });
}

/** The place that a command names, else the pipeline's remote. Another bucket is sought on the same server. */
export function chooseRemote(pipeline: Pipeline, place: string | undefined): RemoteSettings {
  const configured = remoteOf(pipeline);
  if (place === undefined) {
    if (configured) return configured;
    throw new UserError(
      `pipelines/${pipeline.name}.yaml sets no \`remote\`. Set it, or name a folder, an s3://bucket/prefix or a .tar file.`,
    );
  }
  const { data: url, error } = remoteUrlSchema.safeParse(place);
  if (error) throw new UserError(`"${place}" is no remote: ${error.issues[0]!.message}.`);
  if (/\.(tgz|gz|zip|zst|xz|bz2)$/.test(url))
    throw new UserError(`${url}: an archive's name must end in .tar.`);
  return isBucket(url) ? { ...configured, url } : { url: resolve(url) };
}

/** Asks the pipeline's remote. Without one, or if it is down, the answer is undefined and the run goes on. */
export async function askRemote<T>(
  run: Run,
  ask: (origin: Origin) => Promise<T | undefined>,
): Promise<T | undefined> {
  const { pipeline } = run;
  const settings = remoteOf(pipeline);
  if (!settings) return undefined;
  const answer = await limit(async () => {
    if (Date.now() - ((await readOutage(pipeline))?.since ?? 0) < REST_MS) return undefined;
    if (!origins.has(pipeline)) origins.set(pipeline, openRemote(settings));
    try {
      return await ask(await origins.get(pipeline)!);
    } catch (error) {
      if (error instanceof StoreUnwritable || !(error instanceof RemoteFailure || isUserError(error)))
        throw error;
      const warning = `The remote ${settings.url} cannot be used (${error.message}). Going on without it.`;
      await changeOutage(pipeline, (last) => ({ since: Date.now(), warning, warned: last?.warned ?? false }));
      return undefined;
    }
  });
  await warnOfOutage(run);
  return answer;
}

/** Warns once in a run. Under Nx that falls to the first process whose output Nx shows. */
export async function warnOfOutage({ pipeline, observer }: Run): Promise<void> {
  if (pipeline.remote === undefined || process.env.NX_TASK_TARGET_TARGET === 'make') return;
  const seen = await readOutage(pipeline);
  if (!seen || seen.warned) return;
  await changeOutage(pipeline, (outage = seen) => {
    if (!outage.warned) observer.warn(outage.warning);
    return { ...outage, warned: true };
  });
}

// Under Nx a run is many processes, which share the outage through a file. It belongs to this run if it is newer
// than the data's receipt, which each run writes first.

function receipt({ root, name }: Pipeline, id: string): string | undefined {
  return process.env.NX_TASK_TARGET_TARGET === undefined ? undefined : join(root, receiptPath(name, id));
}

async function readOutage(pipeline: Pipeline): Promise<Outage | undefined> {
  const file = receipt(pipeline, 'outage');
  if (file === undefined) return outages.get(pipeline);
  try {
    const first = dataOf(pipeline.subsets?.[0]!.name);
    const [note, start] = await Promise.all([stat(file), stat(receipt(pipeline, first)!)]);
    if (note.mtimeMs >= start.mtimeMs) return JSON.parse(await readFile(file, 'utf8')) as Outage;
  } catch {
    // No process has written one.
  }
  return outages.get(pipeline);
}

async function changeOutage(pipeline: Pipeline, change: (last: Outage | undefined) => Outage): Promise<void> {
  const file = receipt(pipeline, 'outage');
  if (file === undefined) {
    outages.set(pipeline, change(outages.get(pipeline)));
    return;
  }
  await withLock(pipeline.store, 'outage', async () => {
    const outage = change(await readOutage(pipeline));
    outages.set(pipeline, outage);
    await replaceText(file, JSON.stringify(outage));
  });
}
