import { escapeMarkdown } from '@threadwise/texts';
import { captionOf, type Cell, type Table } from '../table.ts';

/** At the start of a line, "- " and "1. " would open a list, and spaces a block of code. */
function paragraph(text: string): string {
  return escapeMarkdown(text.trim()).replace(/^(\d*)([-+.)])(?= )/, '$1\\$2');
}

function cellText({ text, marks, strong }: Cell): string {
  return (
    (strong ? `**${escapeMarkdown(text)}**` : escapeMarkdown(text)) +
    (marks ? ` ${escapeMarkdown(marks)}` : '')
  );
}

export function toMarkdown(table: Table, synthetic: boolean): string {
  const grid = [
    table.columns.map(({ heading }) => escapeMarkdown(heading)),
    table.columns.map(({ align }) => (align === 'left' ? ':--' : '--:')),
    ...table.rows.map((row) => row.map(cellText)),
  ].map((cells) => `| ${cells.join(' | ')} |`);
  return `${[`**${escapeMarkdown(captionOf(table, synthetic))}**`, grid.join('\n'), ...table.notes.map(paragraph)].join('\n\n')}\n`;
}
