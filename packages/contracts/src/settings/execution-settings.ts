import * as z from 'zod';

const count = z.int().positive();
const gigabytes = z.number().positive();
const word = z.string().regex(/^\P{Cc}+$/u, 'expected one line of text');

const machine = z
  .strictObject({
    cores: count.describe('Cores that all runs together may use; by default all.'),
    memoryGB: gigabytes.describe("Memory that all runs together may use; by default 80% of the machine's."),
    gpus: z
      .array(z.union([z.int().nonnegative(), word]))
      .min(1)
      .describe('The GPUs to use, as CUDA_VISIBLE_DEVICES names them; by default all that are visible.'),
    maxRuns: count.describe('The most runs at once; by default as many as fit.'),
    runThreads: count.describe('Threads a run; by default an even share of the cores, at most 8.'),
    runMemoryGB: gigabytes.describe("A run's memory; by default estimated from the encoder's size."),
  })
  .partial();

/** Options by which threadwise finds and follows a job, or that would make it something else than one job. */
const RESERVED = /^--(job-name|output|error|signal|array|wait|wrap|clusters?|test-only)(=|$)/;

const slurm = z.strictObject({
  partition: word.optional().describe("The jobs' partition; by default the cluster's."),
  account: z.union([word, z.int()]).optional().describe("The account to charge; by default the cluster's."),
  gpus: z
    .union([z.int().nonnegative(), word])
    .default(0)
    .describe('GPUs a job: 1, or with a type, a100:1. A run uses one.'),
  cpus: count.default(4).describe('Cores a job.'),
  memory: z
    .string()
    .regex(/^\d+[KMGT]$/, 'expected a size such as 16G')
    .optional()
    .describe("Memory a job, such as 16G; by default estimated from the encoder's size."),
  time: z
    .union([
      count,
      z.string().regex(/^(\d+-)?\d+(:\d+){0,2}$/, 'expected minutes, or a time such as 4:00:00'),
    ])
    .optional()
    .describe(
      "A job's time limit: minutes, or 4:00:00, or 1-12. A run that reaches it goes on in a new job.",
    ),
  warningSeconds: count
    .max(65535)
    .default(180)
    .describe('How long before its time limit a run is told to save.'),
  arguments: z
    .array(
      word
        .regex(/^--[a-z][a-z-]*(=|$)/, 'expected --option or --option=value')
        .refine((argument) => !RESERVED.test(argument), 'threadwise cannot follow a job with this option'),
    )
    .default([])
    .describe('Further options of sbatch, such as --qos=long. No shell reads them.'),
  setup: z
    .array(z.string())
    .default([])
    .describe('Lines of bash that a job runs first, such as module load cuda.'),
  maxJobs: count.default(20).describe("The most of this store's jobs in the queue at once."),
  pollSeconds: z.number().positive().default(15).describe('How often the queue is read.'),
});

/** The pipeline file's keys that say where and how tasks run. None of them enters a task's key. */
export const executionKeys = {
  checkpointMinutes: z.number().positive().default(5).describe('How often a run saves its whole state.'),
  machine: machine.default({}).describe('Bounds on the runs that share this machine.'),
  executor: z.enum(['local', 'slurm']).default('local').describe('Where encoders are trained and predict.'),
  slurm: slurm.prefault({}).describe('The jobs of `executor: slurm`.'),
};
