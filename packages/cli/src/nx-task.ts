// What Nx's targets run: `nx-task.js <pipeline> node <id>` or `nx-task.js <pipeline> stage <stage>`, then Nx's process id.
import type { Stage } from '@threadwise/pipeline';
import { requestStop, runNode, runPipeline, whenGone } from '@threadwise/runner';
import { openRun } from './open-run.ts';
import { asProgram } from './program.ts';

const [name, what, which, nx] = process.argv.slice(2) as [string, 'node' | 'stage', string, string?];

await asProgram(async () => {
  // As when the terminal is lost: runs save and end, and Slurm's jobs go on. Windows' shell gives no id.
  whenGone(Number(nx) || process.ppid, () => requestStop('SIGHUP'));
  const run = openRun(decodeURIComponent(name));
  if (what === 'node') return runNode(run, which);
  const { printSummary } = await import('./run.ts');
  return printSummary(await runPipeline(run, which as Stage));
});
