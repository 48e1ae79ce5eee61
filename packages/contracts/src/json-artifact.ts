import { readFile, writeFile } from 'node:fs/promises';
import type * as z from 'zod';
import { checkFormat, type Format, formatTag } from './format.ts';

export interface JsonArtifact<T> extends Format {
  schema: z.ZodType<T>;
}

/** Keys come out in the schema's order, so equal values give equal bytes. */
export async function writeJson<T>(path: string, artifact: JsonArtifact<T>, value: T): Promise<void> {
  const tagged = { format: formatTag(artifact), ...artifact.schema.parse(value) };
  await writeFile(path, `${JSON.stringify(tagged, null, 2)}\n`);
}

export async function readJson<T>(path: string, artifact: JsonArtifact<T>): Promise<T> {
  const { format, ...value } = JSON.parse(await readFile(path, 'utf8')) as { format?: unknown };
  checkFormat(path, format, artifact);
  return artifact.schema.parse(value);
}
