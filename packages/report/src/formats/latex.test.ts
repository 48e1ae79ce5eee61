import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { defineTable, textColumn } from '../table.ts';
import { toLatex } from './latex.ts';

const SENTENCE = 'A reply whose parent is absent starts a thread. '.repeat(4);
const DIGEST = 'ab12'.repeat(16);

function rowOf(cells: string[]): string {
  const columns = cells.map((cell) => textColumn('Heading', () => cell));
  return toLatex(defineTable([0], { name: 'wide', caption: 'Wide', columns }), false);
}

test('only a column of long sentences is wrapped', () => {
  expect(rowOf(['a short text', SENTENCE, DIGEST])).toContain(String.raw`{lp{0.5\linewidth}l}`);
});

const hasLatex = spawnSync('kpsewhich', ['booktabs.sty']).status === 0;

test.skipIf(!hasLatex)('wide tables fit the line of a default article', () => {
  const cwd = scratchFolder();
  const article = [
    String.raw`\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}`,
    ...[new Array<string>(12).fill('81.2 ± 0.5'), ['orphan', SENTENCE], [DIGEST, DIGEST]].map(rowOf),
    String.raw`\end{document}`,
  ];
  writeFileSync(join(cwd, 'article.tex'), article.join('\n'));
  const latex = spawnSync('pdflatex', ['-interaction=nonstopmode', 'article.tex'], { cwd, encoding: 'utf8' });
  expect(latex.stdout).not.toContain('Overfull');
  expect(latex.status).toBe(0);
});
