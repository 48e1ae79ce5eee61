// What Nx's targets run: `nx-task.js <pipeline> node <id>` or `nx-task.js <pipeline> stage <stage>`.
import { runNode, runPipeline, type Stage } from '@threadwise/pipeline';
import { openRun } from './open-run.ts';
import { asProgram } from './program.ts';

const [name, what, which] = process.argv.slice(2) as [string, 'node' | 'stage', string];

await asProgram(async () => {
  const run = openRun(decodeURIComponent(name));
  if (what === 'node') return runNode(run, which);
  const { printSummary } = await import('./run.ts');
  return printSummary(await runPipeline(run, which as Stage));
});
