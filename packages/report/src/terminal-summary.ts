import type { Results } from '@threadwise/contracts';
import { answer } from './answer.ts';
import { toTerminal, wrapped } from './formats/terminal.ts';
import { resultsTable } from './sections/scores.ts';
import { SYNTHETIC_NOTICE } from './wording.ts';

/** The results table and then the answer, which thus stays in sight. Plain text, with no final line break. */
export function terminalSummary(results: Results): string {
  const { synthetic } = results.data;
  const { headline, paragraphs } = answer(results);
  return [
    toTerminal(resultsTable(results, { inReport: false }), synthetic),
    ...[headline, ...paragraphs, ...(synthetic ? [SYNTHETIC_NOTICE] : [])].map(wrapped),
  ].join('\n\n');
}
