import { visible } from '@threadwise/texts';
import { captionOf, type Cell, type Table } from '../table.ts';

/** In characters. A column of longer sentences is wrapped, or the table would be shrunk until it cannot be read. */
const LONGEST_UNWRAPPED = 40;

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

function columnType(align: 'left' | 'right', cells: Cell[]): string {
  if (align === 'right') return cells.some(({ marks }) => marks) ? 'r@{\\hspace{2em}}' : 'r';
  const wraps = cells.some(({ text }) => text.length > LONGEST_UNWRAPPED && text.includes(' '));
  return wraps ? 'p{0.5\\linewidth}' : 'l';
}

/** A float to `\input`, which shrinks if it is wider than the line. It needs the packages booktabs and graphicx. */
export function toLatex(table: Table, synthetic: boolean): string {
  const line = (cells: string[]) => `    ${cells.join(' & ')} \\\\`;
  const types = table.columns.map(({ align }, i) =>
    columnType(
      align,
      table.rows.map((row) => row[i]!),
    ),
  );
  return [
    '\\begin{table}',
    '  \\centering\\small',
    '  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `  \\begin{tabular}{${types.join('')}}`,
    '    \\toprule',
    line(table.columns.map(({ heading }) => escape(heading))),
    '    \\midrule',
    ...table.rows.map((row) => line(row.map(cellText))),
    '    \\bottomrule',
    '  \\end{tabular}}',
    `  \\caption{${escape([`${captionOf(table, synthetic)}.`, ...table.notes].join(' '))}}`,
    `  \\label{tab:${table.name}}`,
    '\\end{table}',
    '',
  ].join('\n');
}
