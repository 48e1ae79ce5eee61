import { captionOf, type Cell, type Table } from '../table.ts';
import { visible } from '../visible-text.ts';

const COMMANDS = new Map([
  ...['&', '%', '$', '#', '_', '{', '}'].map((special) => [special, `\\${special}`] as const),
  ['\\', '\\textbackslash{}'],
  ['~', '\\textasciitilde{}'],
  ['^', '\\textasciicircum{}'],
  ['`', '\\textasciigrave{}'],
  // LaTeX's default font encoding has other glyphs in these places.
  ['<', '\\textless{}'],
  ['>', '\\textgreater{}'],
  ['|', '\\textbar{}'],
  ['"', '\\texttt{\\char34}'],
  // At the start of a row, these would be read as arguments of the \\ or rule before it.
  ['[', '{[}'],
  ['*', '{*}'],
  // The report's own symbols.
  ['±', '$\\pm$'],
  ['−', '$-$'],
  ['–', '\\textendash{}'],
  ['◊', '$\\diamond$'],
  ['†', '$\\dagger$'],
  ['ε', '$\\varepsilon$'],
]);

function escape(text: string): string {
  return visible(text)
    .replace(/./gu, (character) => COMMANDS.get(character) ?? character)
    .replace(/-(?=-)/g, '-{}');
}

function cellText({ text, marks, strong }: Cell): string {
  const body = strong ? `\\textbf{${escape(text)}}` : escape(text);
  // \rlap keeps the digits of marked and unmarked rows in line.
  return marks ? `${body}\\rlap{\\textsuperscript{${escape(marks)}}}` : body;
}

/** A float to `\input`. It needs only the booktabs package. */
export function toLatex(table: Table, synthetic: boolean): string {
  const line = (cells: string[]) => `    ${cells.join(' & ')} \\\\`;
  const alignments = table.columns.map(({ align }, i) => {
    const letter = align === 'left' ? 'l' : 'r';
    return table.rows.some((row) => row[i]!.marks) ? `${letter}@{\\hspace{2em}}` : letter;
  });
  return [
    '\\begin{table}',
    '  \\centering\\small',
    `  \\begin{tabular}{${alignments.join('')}}`,
    '    \\toprule',
    line(table.columns.map(({ heading }) => escape(heading))),
    '    \\midrule',
    ...table.rows.map((row) => line(row.map(cellText))),
    '    \\bottomrule',
    '  \\end{tabular}',
    `  \\caption{${escape([`${captionOf(table, synthetic)}.`, ...table.notes].join(' '))}}`,
    `  \\label{tab:${table.name}}`,
    '\\end{table}',
    '',
  ].join('\n');
}
