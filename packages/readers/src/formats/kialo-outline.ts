import { UserError } from '@threadwise/contracts';
import { checkLength, MAX_TEXT_LENGTH, MAX_VALUE_LENGTH } from '../values.ts';

export interface Claim {
  /** Its place in the outline, such as "1.2.1". */
  number: string;
  stance: 'pro' | 'con' | null;
  text: string;
  /** The file and the line, for errors. */
  place: string;
}

export const KIALO_START = /^\s*Discussion (Title|Name):/;

/** "Discussion Title:" opens the old layout, with a claim on the line of its number. */
const OLD_HEAD = /^(\d[\d.]*)\.(?:\s+|$)(?:(Question|Thesis|Pro|Con):\s*)?/;
/** "Discussion Name:" opens the new one, with a claim under the line of its number, and numbered sources last. */
const NEW_HEAD = /^(\d[\d.]*)\.\s+(Question|Thesis|Pro|Con):$/;

export function parentNumber(number: string): string | null {
  return number.includes('.') ? number.slice(0, number.lastIndexOf('.')) : null;
}

/** The claims of one export, by number. */
export function parseOutline(path: string, text: string): Map<string, Claim> {
  const refuse = (cause: string) => new UserError(`${cause}. Use Kialo's text export as it was downloaded.`);
  const layout = KIALO_START.exec(text)?.[1];
  if (!layout) throw refuse(`${path} starts with neither "Discussion Title:" nor "Discussion Name:"`);
  const isNew = layout === 'Name';
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const sources = isNew ? lines.findLastIndex((line, i) => line === 'Sources:' && endsOutline(lines, i)) : -1;

  const claims = new Map<string, Claim>();
  let last: Claim | undefined;
  for (const [index, line] of lines.slice(0, sources < 0 ? undefined : sources).entries()) {
    const [head = '', number = '', kind] = (isNew ? NEW_HEAD : OLD_HEAD).exec(line) ?? [];
    // Only the first claim and the theses under it may lack a kind; otherwise this is a list inside a claim.
    const isThesis = /^1\.\d+$/.test(number) && !claims.has(number);
    if (head === '' || (kind === undefined && last && !isThesis)) {
      if (last) last.text += `\n${line}`;
      continue;
    }
    const place = `${path}, line ${index + 1}`;
    checkLength(number, MAX_VALUE_LENGTH, "claim's number", place);
    if (claims.has(number))
      throw refuse(`${place}: the number ${number} is also that of ${claims.get(number)!.place}`);
    const stance = kind === 'Pro' ? 'pro' : kind === 'Con' ? 'con' : null;
    claims.set(number, (last = { number, stance, text: line.slice(head.length), place }));
  }
  if (claims.size === 0) throw refuse(`${path} holds no numbered claim`);

  const cited = new Set(sources < 0 ? [] : lines.slice(sources).map((line) => /^\[\d+\]/.exec(line)?.[0]));
  for (const claim of claims.values()) {
    claim.text = checkLength(claim.text.trim(), MAX_TEXT_LENGTH, 'text', claim.place)
      .replace(/ ?(\[\d+\])/g, (whole, mark: string) => (cited.has(mark) ? '' : whole))
      .replace(/\\([[\]()])/g, '$1');
  }
  return claims;
}

/** Whether the next line with text is a source, or there is none. */
function endsOutline(lines: string[], index: number): boolean {
  while (lines[++index] === '');
  return /^\[\d+\]/.test(lines[index] ?? '[1]');
}
