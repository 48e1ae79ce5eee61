import { visible } from '@threadwise/texts';
import stringWidth from 'fast-string-width';
import { captionOf, type Cell, type Table } from '../table.ts';

const LINE_WIDTH = 100;

const gap = (text: string, width: number) => ' '.repeat(width - stringWidth(text));
const widest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);

/** Breaks a paragraph between words. */
export function wrapped(paragraph: string): string {
  const lines: string[] = [];
  for (const word of visible(paragraph).split(' ')) {
    const longer = `${lines.at(-1) ?? ''} ${word}`;
    if (lines.length > 0 && stringWidth(longer) <= LINE_WIDTH) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.join('\n');
}

/** A column's heading, rule and cells, all of one width. Marks hang to the right, so that digits stay in line. */
function layOut({ heading, align }: Table['columns'][number], cells: Cell[]): string[] {
  const texts = [heading, ...cells.map(({ text }) => text)].map(visible);
  const marks = ['', ...cells.map((cell) => (cell.marks ? ` ${cell.marks}` : ''))];
  const [textWidth, marksWidth] = [widest(texts), widest(marks)];
  const lines = texts.map((text, i) => {
    const padded = align === 'left' ? text + gap(text, textWidth) : gap(text, textWidth) + text;
    return padded + marks[i]! + gap(marks[i]!, marksWidth);
  });
  return lines.toSpliced(1, 0, '─'.repeat(textWidth + marksWidth));
}

export function toTerminal(table: Table, synthetic: boolean): string {
  const columns = table.columns.map((column, i) =>
    layOut(
      column,
      table.rows.map((row) => row[i]!),
    ),
  );
  const grid = columns[0]!.map((_, line) => columns.map((column) => column[line]).join('  '));
  return [
    wrapped(captionOf(table, synthetic)),
    grid.map((line) => line.trimEnd()).join('\n'),
    table.notes.map(wrapped).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
