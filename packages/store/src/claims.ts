import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { digestJson } from './digest.ts';
import { markWritten } from './ownership.ts';
import { replaceFile } from './replace-file.ts';

/** The key that a task of a pipeline last had. By it gc knows what is needed where it cannot work the keys out. */
const schema = z.object({
  workspace: z.string(),
  pipeline: z.string(),
  task: z.string(),
  key: z.string().regex(/^[0-9a-f]{64}$/),
});
export type Claim = z.infer<typeof schema>;

export function claimPath(store: string, { workspace, pipeline, task }: Claim): string {
  return join(store, 'claims', `${digestJson([workspace, pipeline, task])}.json`);
}

export async function writeClaim(store: string, claim: Claim): Promise<void> {
  const path = claimPath(store, claim);
  const earlier = await readClaim(path);
  if (earlier?.key === claim.key) return;
  // A task that never finished has no record to vouch for its log, its job and its checkpoint.
  if (earlier) await markWritten(store, earlier.key);
  await replaceFile(path, (temporary) => writeFile(temporary, JSON.stringify(claim), { flush: true }));
}

/** Undefined for one that is absent or damaged. */
export async function readClaim(path: string): Promise<Claim | undefined> {
  try {
    return schema.safeParse(JSON.parse(await readFile(path, 'utf8'))).data;
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
