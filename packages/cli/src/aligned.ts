import stringWidth from 'fast-string-width';

/** Names to the left, numbers to the right. */
export function aligned(rows: string[][]): string[] {
  const widths = rows[0]!.map((_, i) => rows.reduce((most, row) => Math.max(most, stringWidth(row[i]!)), 0));
  const pad = (cell: string, i: number) => {
    const spaces = ' '.repeat(widths[i]! - stringWidth(cell));
    return i === 0 ? cell + spaces : spaces + cell;
  };
  return rows.map((row) => row.map(pad).join('  '));
}
