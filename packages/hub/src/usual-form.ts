import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isUserError, UserError } from '@threadwise/contracts';
import * as z from 'zod';
import { FILE_NAMES, filesOf, formsIn, missingFile, missingPart, type Part } from './encoder-files.ts';
import { cacheFolder } from './environment.ts';

const LFS_POINTER_MAX_BYTES = 1024;
/** Raise it when a conversion's output changes. */
const CONVERSIONS = 1;

/** The path of one part of the encoder in `folder`, as its usual file. `encoder` is what an error calls it. */
export async function usualForm(folder: string, part: Part, encoder: string): Promise<string> {
  const has = (name: string) => existsSync(join(folder, name));
  const form = formsIn(folder)[part].find(({ files }) => files.every(has));
  if (!form) throw missingPart(encoder, part);
  for (const name of form.files) refusePointer(folder, name);
  const files = filesOf(form, folder);
  for (const name of files.slice(form.files.length)) {
    if (!has(name)) throw missingFile(encoder, name);
    refusePointer(folder, name);
  }
  if (!form.convert) return join(folder, FILE_NAMES[part]);

  const sources = [...files, ...(form.optional ?? []).filter(has)].map((name) => {
    const { size, mtimeMs, ctimeMs } = statSync(join(folder, name));
    return [realpathSync(join(folder, name)), size, mtimeMs, ctimeMs];
  });
  const key = createHash('sha256')
    .update(JSON.stringify([CONVERSIONS, sources]))
    .digest('hex');
  const target = join(cacheFolder(), 'encoders', `${key.slice(0, 32)}.${FILE_NAMES[part]}`);
  if (existsSync(target)) return target;
  const draft = `${target}.${randomUUID()}.incomplete`;
  try {
    await mkdir(dirname(target), { recursive: true });
    await form.convert(folder, files, draft);
    await rename(draft, target);
    return target;
  } catch (error) {
    if (isUserError(error)) throw error;
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const reason = issue
      ? `${issue.path.join('.')}: ${issue.message}`
      : (error as Error).message.split('\n')[0]!;
    throw new UserError(
      `The encoder ${encoder} cannot be converted from ${files.join(' and ')} (${reason}). Check that its files are whole, ` +
        `and that ${dirname(target)} is writable and has room.`,
      { cause: error },
    );
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

function refusePointer(folder: string, name: string): void {
  const file = join(folder, name);
  if (
    statSync(file).size < LFS_POINTER_MAX_BYTES &&
    readFileSync(file, 'utf8').startsWith('version https://git-lfs')
  )
    throw new UserError(
      `${file} is a Git LFS pointer, not the file itself. Run "git lfs pull" in ${folder}.`,
    );
}
