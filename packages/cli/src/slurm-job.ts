// What a Slurm job runs: `slurm-job.js <assignment file>`.
import { serveJob } from '@threadwise/runner';
import { asProgram } from './program.ts';

await asProgram(() => serveJob(process.argv[2]!));
