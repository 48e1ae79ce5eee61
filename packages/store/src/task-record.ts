import { checkFormat, formatTag } from '@threadwise/tables';
import * as z from 'zod';
import { digestJson } from './digest.ts';

const digest = z.string().regex(/^[0-9a-f]{64}$/);

/**
 * All that enters a task's key. Paths, names of pipelines, the clock, the host, the device and threads stay
 * out, so that a renamed file, another clone or another machine finds the same record.
 */
const ingredients = z.object({
  kind: z.string(),
  /** The digest of the task's own code, and of the versions of the libraries that it imports. */
  code: digest,
  /** Resolved: defaults filled in and, after a search, the chosen values themselves. */
  settings: z.unknown(),
  /** The task's input structure, with the digest of each file's content in place of its path. */
  inputs: z.unknown(),
});

/** A relative path that stays inside the folder that it is joined to. */
const outputName = z
  .string()
  .refine((name) => name.split('/').every((part) => !/^\.{0,2}$|[\\:\0]/.test(part)));

const schema = z.object({
  /** Kept whole, so that two records tell why a task ran again. */
  ingredients,
  outputs: z.array(z.object({ name: outputName, digest, bytes: z.int().nonnegative() })),
  /** The device, timings and the like. No key depends on them. */
  facts: z.record(z.string(), z.union([z.string(), z.number()])),
  log: z.array(z.string()),
});

export type Ingredients = z.infer<typeof ingredients>;
export type TaskRecord = z.infer<typeof schema>;
export type Facts = TaskRecord['facts'];
export type Output = TaskRecord['outputs'][number];
const FORMAT = { kind: 'task-record', version: 1 };

export function taskKey({ kind, code, settings, inputs }: Ingredients): string {
  return digestJson({ kind, code, settings, inputs });
}

/**
 * Weights are large, and few tasks read them: they are checked, fetched and made again only when needed. A frozen
 * encoder's sentence vectors count as weights.
 */
export function isWeights(output: string): boolean {
  return output.endsWith('.safetensors') || output === 'vectors.arrow';
}

export function recordText(record: TaskRecord): string {
  return `${JSON.stringify({ format: formatTag(FORMAT), ...schema.parse(record) }, null, 2)}\n`;
}

/** Undefined unless the text is a sound record of the task `key`. A later version's is refused, naming `place`. */
export function parseRecord(text: string, key: string, place: string): TaskRecord | undefined {
  let value: { format?: unknown } | null;
  try {
    value = JSON.parse(text) as typeof value;
  } catch {
    return undefined;
  }
  const format = value?.format;
  if (typeof format !== 'string' || !/^threadwise\/task-record\/\d+$/.test(format)) return undefined;
  checkFormat(place, format, FORMAT);
  const record = schema.safeParse(value).data;
  return record && taskKey(record.ingredients) === key ? record : undefined;
}
