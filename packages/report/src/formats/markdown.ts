import { captionOf, type Cell, type Table } from '../table.ts';
import { visible } from '../visible-text.ts';

// Inline syntax, GitHub's maths and mentions, and the parts of a bare address that make it a link.
const SYNTAX = /[\\`*_[\]<>|&~$#@]|:(?=\/\/)|(?<=www)\./gi;

export function escapeMarkdown(text: string): string {
  return visible(text).replace(SYNTAX, '\\$&');
}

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
