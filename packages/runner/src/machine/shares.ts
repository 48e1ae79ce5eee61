import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { removeAfter, withLock } from '@threadwise/store';
import pLimit from 'p-limit';
import { isAlive } from './parent-watch.ts';
import { type Machine, type Need, place, type Share } from './placement.ts';
import { stopping } from './stopping.ts';

// Each running task's share is a file, locks/share@<host>@<pid>@<random>, so that all processes see it.

const RETRY_MS = 200;
const TOUCH_MS = 2000;
/** A share ends with its process. In case the process's id is taken by another, it also lapses unless touched. */
const LAPSE_MS = 20_000;

/** Within a process, tasks wait in line, and only the first keeps looking. */
const lines = { heavy: pLimit(1), light: pLimit(1) };

/** Runs `work` once this machine has room for it, beside the tasks of every process that uses this store. */
export async function withShare<T>(
  store: string,
  machine: Machine,
  need: Need,
  work: (share: Share) => Promise<T>,
  onWait: () => void,
): Promise<T> {
  const folder = join(store, 'locks');
  const file = join(folder, `${prefix()}${process.pid}@${randomUUID()}`);
  const take = async () => {
    const share = place(machine, [...(await readShares(folder)).values()], need);
    if (share) await writeFile(file, JSON.stringify(share));
    return share;
  };

  const share = await lines[need.heavy ? 'heavy' : 'light'](async () => {
    await mkdir(folder, { recursive: true });
    for (let told = false; ;) {
      stopping.throwIfAborted();
      const taken = await readShares(folder);
      // The lock is taken only when there seems to be room, so that those who wait hold nobody up.
      const seemsFree = place(machine, [...taken.values()], need) !== null;
      const share = seemsFree && (await withLock(store, `machine-${hostname()}`, take));
      if (share) return share;
      if (!told && [...taken.keys()].every((name) => pidOf(name) !== process.pid)) {
        onWait();
        told = true;
      }
      await setTimeout(RETRY_MS);
    }
  });
  const touch = setInterval(() => void utimes(file, new Date(), new Date()).catch(() => undefined), TOUCH_MS);
  return removeAfter(file, () => work(share)).finally(() => clearInterval(touch));
}

/** Whether a trial, training or prediction of this store is under way on this machine. */
export async function hasRunInProgress(store: string): Promise<boolean> {
  const folder = join(store, 'locks');
  return existsSync(folder) && [...(await readShares(folder)).values()].some(({ heavy }) => heavy);
}

function prefix(): string {
  return `share@${encodeURIComponent(hostname())}@`;
}

function pidOf(name: string): number {
  return Number(name.split('@')[2]);
}

/** By the names of their files. */
async function readShares(folder: string): Promise<Map<string, Share>> {
  const shares = new Map<string, Share>();
  for (const name of (await readdir(folder)).filter((name) => name.startsWith(prefix()))) {
    const file = join(folder, name);
    try {
      if (!isAlive(pidOf(name))) await rm(file);
      else if (Date.now() - (await stat(file)).mtimeMs < LAPSE_MS)
        shares.set(name, JSON.parse(await readFile(file, 'utf8')) as Share);
    } catch {
      // Just released; or just being written, under the lock that any decision waits for.
    }
  }
  return shares;
}
