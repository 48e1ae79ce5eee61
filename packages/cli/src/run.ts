import type { Stage } from '@threadwise/pipeline';
import { terminalSummary } from '@threadwise/report';
import { runPipeline, type RunSummary } from '@threadwise/runner';
import { diffLine } from './diff.ts';
import { display, printResult } from './display.ts';
import { openRun } from './open-run.ts';

export async function run(name: string, options: { until: Stage; json?: boolean }): Promise<void> {
  const summary = await runPipeline(openRun(name), options.until);
  const count = (wanted: string) => summary.tasks.filter(({ state }) => state === wanted).length;
  display.print(`Tasks run: ${count('ran')}. Found in the store: ${count('cached')}.`);
  await (options.json ? printResult(JSON.stringify(summary)) : printSummary(summary));
}

export function printSummary({ results, report, artifacts, history }: RunSummary): Promise<void> {
  const where = report === null ? `Artifacts: ${artifacts}` : `Report: ${report}`;
  const change = history?.diff
    ? `\n${diffLine(history.diff)}`
    : history?.isNew === false
      ? `\nThe results are those of run ${history.run}.`
      : '';
  return printResult(results === null ? where : `\n${terminalSummary(results)}\n\n${where}${change}`);
}
