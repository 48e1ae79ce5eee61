import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { digestJson } from './digest.ts';
import { replaceFile } from './replace-file.ts';

/** The key that a task of a pipeline last had. By it gc knows what is needed where it cannot work the keys out. */
const schema = z.object({ workspace: z.string(), pipeline: z.string(), task: z.string(), key: z.string() });
export type Claim = z.infer<typeof schema>;

export async function writeClaim(store: string, claim: Claim): Promise<void> {
  const path = join(store, 'claims', `${digestJson([claim.workspace, claim.pipeline, claim.task])}.json`);
  if ((await readClaim(path))?.key === claim.key) return;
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
