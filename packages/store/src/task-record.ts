import type { JsonArtifact } from '@threadwise/contracts';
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

const schema = z.object({
  /** Kept whole, so that two records tell why a task ran again. */
  ingredients,
  outputs: z.array(z.object({ name: z.string(), digest, bytes: z.int().nonnegative() })),
  /** The device, timings and the like. No key depends on them. */
  facts: z.record(z.string(), z.union([z.string(), z.number()])),
  log: z.array(z.string()),
});

export type Ingredients = z.infer<typeof ingredients>;
export type TaskRecord = z.infer<typeof schema>;
export type Facts = TaskRecord['facts'];
export const TASK_RECORD: JsonArtifact<TaskRecord> = { kind: 'task-record', version: 1, schema };

export function taskKey({ kind, code, settings, inputs }: Ingredients): string {
  return digestJson({ kind, code, settings, inputs });
}
