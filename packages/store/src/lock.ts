import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import lockfile from 'proper-lockfile';

const RETRY_MS = 250;

/**
 * Runs `work` while no other process holds the lock `name` of this store. A killed holder's lock lapses after
 * ten seconds. Locks only spare work: every write to the store is safe without one, so losing one is no error.
 */
export async function withLock<T>(
  store: string,
  name: string,
  work: () => Promise<T>,
  onWait?: () => void,
): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    const done = await ifUnlocked(store, name, work);
    if (done) return done.value;
    if (attempt === 0) onWait?.();
    await setTimeout(RETRY_MS);
  }
}

/** As `withLock`, but gives null instead of waiting. */
export async function ifUnlocked<T>(
  store: string,
  name: string,
  work: () => Promise<T>,
): Promise<{ value: T } | null> {
  await mkdir(join(store, 'locks'), { recursive: true });
  const release = await lockfile
    .lock(join(store, 'locks', name), { realpath: false, onCompromised: () => undefined })
    .catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    });
  return release ? { value: await work().finally(() => release().catch(() => undefined)) } : null;
}
