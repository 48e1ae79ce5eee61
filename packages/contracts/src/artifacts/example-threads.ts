import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';

const count = z.int().nonnegative();

const claim = z.object({
  /** 0 for the initial claim. A jump shows where the middle of a long chain is left out. */
  depth: count,
  localId: count.nullable(),
  /** Since the initial claim. */
  minutes: count.nullable(),
  /** Null when message text is left out. A very long text is cut, and ends in "…". */
  text: z.string().nullable(),
});

/** The label that most of a system's reported runs gave. */
const vote = z.object({ label: z.string(), votes: count, runs: count });

const example = z.object({
  /** The test item. */
  id: z.string(),
  effect: z.enum(['fixed', 'broken']),
  truth: z.string(),
  withContext: vote,
  withoutContext: vote,
  /** The initial claim first, the target last. */
  claims: z.array(claim),
  /** Claims of the chain that `claims` leaves out. */
  omitted: count,
  /** Of the whole chain; null in data without authors. */
  turns: count.nullable(),
  users: count.nullable(),
  /** Who replied to whom among `claims`, by local id. A turn counts once, so there are no self-loops. */
  network: z.array(z.object({ from: count, to: count, replies: count })),
});

/** A test item that the default model gets wrong. */
const worstError = z.object({
  subset: z.string().nullable(),
  id: z.string(),
  truth: z.string(),
  predicted: z.string(),
  /** That it gave the true label. */
  probability: z.number(),
  /** The last three of its chain. */
  claims: z.array(claim),
});

/** Test chains on which the two systems of the verdict's `context` disagree. */
const schema = z.object({
  /** Null, with no examples, when the verdict has no such pair. */
  systems: z.object({ withContext: z.string(), withoutContext: z.string() }).nullable(),
  includesText: z.boolean(),
  /** Over all test items; `examples` is a sample of the first two kinds. */
  totals: z.object({ items: count, fixed: count, broken: count, changedButWrong: count }),
  examples: z.array(example),
  errors: z.array(worstError).default([]),
});

export type ExampleThread = z.infer<typeof example>;
export type WorstError = z.infer<typeof worstError>;
export type ExampleThreads = z.infer<typeof schema>;
export const EXAMPLE_THREADS: JsonArtifact<ExampleThreads> = { kind: 'example-threads', version: 1, schema };
