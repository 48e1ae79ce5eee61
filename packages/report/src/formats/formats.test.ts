import { describe, expect, test } from 'vitest';
import { defineTable, numberColumn, spreadColumn, textColumn } from '../table.ts';
import { signed } from '../wording.ts';
import { toCsv } from './csv.ts';
import { toHtml } from './html.ts';
import { toLatex } from './latex.ts';
import { toMarkdown } from './markdown.ts';
import { toTerminal } from './terminal.ts';

const scores = defineTable(
  [
    { name: 'pair', f1: { mean: 81.234, sd: 0, n: 1 }, gain: -0.25 },
    { name: '文脈', f1: { mean: 83.7, sd: 0.51, n: 3 }, gain: null },
  ],
  {
    name: 'scores',
    caption: 'Scores',
    notes: ['A note.', false],
    columns: [
      textColumn('System', ({ name }) => name),
      spreadColumn('F1', ({ f1 }) => f1),
      numberColumn('Gain', ({ gain }) => gain, signed),
      numberColumn('Never set', () => null),
    ],
  },
);
scores.rows[1]![1] = { ...scores.rows[1]![1]!, marks: '*◊', strong: true };

describe('one table', () => {
  test('in the terminal, with wide characters and marks in line', () => {
    expect(toTerminal(scores, false).split('\n')).toEqual([
      'Scores',
      '',
      'System          F1     Gain',
      '──────  ─────────────  ────',
      'pair          81.2     −0.3',
      '文脈    83.7 ± 0.5 *◊     –',
      '',
      'A note.',
    ]);
  });

  test('as CSV, unrounded, with no deviation for one run', () => {
    expect(toCsv(scores, false)).toBe(
      '\ufeff"System","F1","F1 sd","Gain"\n"pair",81.234,,-0.25\n"文脈",83.7,0.51,\n',
    );
  });

  test('as Markdown', () => {
    expect(toMarkdown(scores, false).split('\n')).toEqual([
      '**Scores**',
      '',
      '| System | F1 | Gain |',
      '| :-- | --: | --: |',
      '| pair | 81.2 | −0.3 |',
      '| 文脈 | **83.7 ± 0.5** \\*◊ | – |',
      '',
      'A note.',
      '',
    ]);
  });

  test('as LaTeX', () => {
    expect(toLatex(scores, false)).toBe(String.raw`\begin{table}
  \centering\small
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
  \begin{tabular}{lr@{\hspace{2em}}r}
    \toprule
    System & F1 & Gain \\
    \midrule
    pair & 81.2 & $-$0.3 \\
    文脈 & \textbf{83.7 $\pm$ 0.5}\rlap{\textsuperscript{{*}$\diamond$}} & \textendash{} \\
    \bottomrule
  \end{tabular}}
  \caption{Scores. A note.}
  \label{tab:scores}
\end{table}
`);
  });
});

/** How often `expected` occurs in a table that has `text` as its caption, its heading, its cell and its note. */
function occurrences(format: typeof toCsv, text: string, expected: string): number {
  const columns = [textColumn(text, () => text)];
  const table = defineTable([0], { name: 'awkward', caption: text, notes: [text], columns });
  return format(table, false).split(expected).length - 1;
}

describe("users' text stays text", () => {
  test.each([
    ['<script>&"', '&#60;script&#62;&#38;&#34;'],
    ['a\0b\nc', 'a\\u0000b\\u000ac'],
  ])('%j in HTML', (text, expected) => {
    expect(occurrences((table) => toHtml(table, false).source, text, expected)).toBe(4);
  });

  test.each([
    ['=1+1', `"'=1+1"`],
    ['+1', `"'+1"`],
    ['-1', `"'-1"`],
    ['@SUM(A1)', `"'@SUM(A1)"`],
    ['a",=1+1', '"a"",=1+1"'],
    ['a\r\n=1+1', '"a\\u000d\\u000a=1+1"'],
  ])('%j in CSV', (text, expected) => {
    expect(occurrences(toCsv, text, expected)).toBe(2);
  });

  test.each([
    ['<script>&amp;', String.raw`\<script\>\&amp;`],
    ['a|b\\|c', String.raw`a\|b\\\|c`],
    ['_a_ *b* `c` ~d~ $e$', '\\_a\\_ \\*b\\* \\`c\\` \\~d\\~ \\$e\\$'],
    ['![a](http://www.example.org)', String.raw`!\[a\](http\://www\.example.org)`],
    ['a\n# b', String.raw`a\\u000a\# b`],
  ])('%j in Markdown', (text, expected) => {
    expect(occurrences(toMarkdown, text, expected)).toBe(4);
  });

  test('a note in Markdown opens no list', () => {
    expect(occurrences(toMarkdown, '1. a', '\n1\\. a')).toBe(1);
    expect(occurrences(toMarkdown, '- a', '\n\\- a')).toBe(1);
  });

  test.each([
    ['5% & a_b #1 $2', String.raw`5\% \& a\_b \#1 \$2`],
    ['\\input{x}', String.raw`\textbackslash{}input\{x\}`],
    ['<a|b>', String.raw`\textless{}a\textbar{}b\textgreater{}`],
    ['^^5c~', String.raw`\textasciicircum{}\textasciicircum{}5c\textasciitilde{}`],
    ['[1em] a--b', '{[}1em] a-{}-b'],
    ['a\n\nb', String.raw`a\textbackslash{}u000a\textbackslash{}u000ab`],
  ])('%j in LaTeX', (text, expected) => {
    expect(occurrences(toLatex, text, expected)).toBe(4);
  });

  test.each([
    ['\u001b[2J\u009b', '\\u001b[2J\\u009b'],
    ['a\r\bb\u202e', 'a\\u000d\\u0008b\\u202e'],
  ])('%j in the terminal', (text, expected) => {
    expect(occurrences(toTerminal, text, expected)).toBe(4);
  });
});
