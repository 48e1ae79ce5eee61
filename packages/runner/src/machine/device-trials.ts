/** What `device: auto` learns by trying a device, before it places any run. */
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cacheFolder } from '@threadwise/hub';
import { replaceText, withLock } from '@threadwise/store';
import type { Run } from '../run/run.ts';

const MOST_MS = 60_000;
/** So that the tasks of a study agree, none tries a GPU that another is filling, and a new driver is still noticed. */
const REMEMBERED_MS = 24 * 3600 * 1000;

/** In a process of its own, so that a driver which crashes or hangs costs only the choice. Null if it fails. */
export function tryDevice(programs: string, device: 'cuda' | 'webgpu', env = process.env): Promise<unknown> {
  const args = [...process.execArgv, join(programs, 'try-device.js'), device];
  return promisify(execFile)(process.execPath, args, { env, timeout: MOST_MS, killSignal: 'SIGKILL' })
    .then(({ stdout }) => JSON.parse(stdout) as unknown)
    .catch(() => null);
}

const asked = new Map<string, Promise<unknown>>();

/** What is remembered of the device on this machine, or else what `find` gives. Tasks that start together ask once. */
export function remembered<T>(store: string, device: string, find: () => Promise<T>): Promise<T> {
  const recall = async () => {
    const written = statSync(fileOf(device), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Date.now() - written < REMEMBERED_MS
      ? (JSON.parse(await readFile(fileOf(device), 'utf8')) as T)
      : find();
  };
  return (asked.get(device) ?? asked.set(device, withLock(store, device, recall)).get(device)) as Promise<T>;
}

export async function remember<T>(device: string, found: T): Promise<T> {
  await replaceText(fileOf(device), JSON.stringify(found)).catch(() => undefined);
  return found;
}

/** Machines may share a home folder. */
const fileOf = (device: string) => join(cacheFolder(), `${device}-on-${hostname()}.json`);

/** Only success is remembered: the user may be about to load a module, or to install the provider. */
export async function cudaWorks({ pipeline, programs }: Run, gpu: string): Promise<boolean> {
  return remembered(pipeline.store, 'cuda', async () => {
    const works =
      (await tryDevice(programs.folder, 'cuda', { ...process.env, CUDA_VISIBLE_DEVICES: gpu })) === true;
    return works && remember('cuda', works);
  });
}
