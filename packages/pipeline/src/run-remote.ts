import { readFile, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isUserError, type RemoteSettings, remoteUrlSchema, UserError } from '@threadwise/contracts';
import { isBucket, openRemote, type Origin, RemoteFailure, replaceFile } from '@threadwise/store';
import type { Run } from './execute.ts';
import { DATA } from './graph.ts';
import type { Pipeline } from './load-pipeline.ts';
import { receiptPath } from './nx-node.ts';
import { absolutePath } from './workspace.ts';

/** A remote that failed is left alone for this long. A run can take days, and then tries it again. */
const REST_MS = 10 * 60_000;

interface Outage {
  since: number;
  warning: string;
  warned: boolean;
}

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
  await loadOutage(pipeline);
  if (Date.now() - (outages.get(pipeline)?.since ?? 0) >= REST_MS) {
    if (!origins.has(pipeline)) origins.set(pipeline, openRemote(settings));
    try {
      return await ask(await origins.get(pipeline)!);
    } catch (error) {
      if (!(error instanceof RemoteFailure) && !isUserError(error)) throw error;
      const warning = `The remote ${settings.url} cannot be used (${error.message}). Going on without it.`;
      await saveOutage(pipeline, {
        since: Date.now(),
        warning,
        warned: outages.get(pipeline)?.warned ?? false,
      });
    }
  }
  await warnOfOutage(run);
  return undefined;
}

/** Warns once in a run. Under Nx that falls to the first process whose output Nx shows. */
export async function warnOfOutage({ pipeline, observer }: Run): Promise<void> {
  if (pipeline.remote === undefined || process.env.NX_TASK_TARGET_TARGET === 'make') return;
  await loadOutage(pipeline);
  const outage = outages.get(pipeline);
  if (!outage || outage.warned) return;
  observer.warn(outage.warning);
  await saveOutage(pipeline, { ...outage, warned: true });
}

// Under Nx a run is many processes, which share the outage through a file. It belongs to this run if it is newer
// than the data's receipt, which each run writes first.

function receipt({ root, name }: Pipeline, id: string): string | undefined {
  return process.env.NX_TASK_TARGET_TARGET === undefined ? undefined : join(root, receiptPath(name, id));
}

async function loadOutage(pipeline: Pipeline): Promise<void> {
  const file = receipt(pipeline, 'outage');
  if (file === undefined || outages.has(pipeline)) return;
  try {
    const [note, start] = await Promise.all([stat(file), stat(receipt(pipeline, DATA)!)]);
    const outage = JSON.parse(await readFile(file, 'utf8')) as Outage;
    if (note.mtimeMs >= start.mtimeMs && !outages.has(pipeline)) outages.set(pipeline, outage);
  } catch {
    // There has been none.
  }
}

async function saveOutage(pipeline: Pipeline, outage: Outage): Promise<void> {
  outages.set(pipeline, outage);
  const file = receipt(pipeline, 'outage');
  if (file !== undefined)
    await replaceFile(file, (temporary) => writeFile(temporary, JSON.stringify(outage)));
}
