import { readFile, writeFile } from 'node:fs/promises';
import type { JsonArtifact } from '@threadwise/contracts';
import { checkFormat, formatTag } from './format-tags.ts';

/** Keys come out in the schema's order, so equal values give equal bytes. */
export async function writeJson<T>(path: string, artifact: JsonArtifact<T>, value: T): Promise<void> {
  const tagged = { format: formatTag(artifact), ...artifact.schema.parse(value) };
  await writeFile(path, `${JSON.stringify(tagged, null, 2)}\n`);
}

/** A file of an earlier version is migrated as it is read, and stays as it is. */
export async function readJson<T>(path: string, artifact: JsonArtifact<T>): Promise<T> {
  const { kind, migrations = {} } = artifact;
  let { format, ...value } = JSON.parse(await readFile(path, 'utf8')) as Record<string, unknown>;
  for (const [from, migrate] of Object.entries(migrations)) {
    if (format === formatTag({ kind, version: Number(from) }))
      [format, value] = [formatTag({ kind, version: Number(from) + 1 }), migrate(value)];
  }
  checkFormat(path, format, artifact);
  return artifact.schema.parse(value);
}
