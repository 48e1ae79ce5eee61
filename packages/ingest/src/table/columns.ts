import { UserError } from '@threadwise/contracts';
import { quote, quoteAll } from '../quote.ts';

export interface ColumnRule {
  required?: boolean;
  synonyms: string[];
  /** The user's own name for the column, which then is the only one accepted. */
  named?: string;
}

export interface Columns<Field extends string> {
  rules: Record<Field, ColumnRule>;
  /** What to do about a column that is absent or could be either of two. */
  remedy: (field: Field) => string;
}

/** "Parent ID", "parent_id" and "parentId" are one name. */
function fold(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_.-]/g, '');
}

/** The positions in the header that could hold the field. Its own name overrules its synonyms. */
function candidates(header: string[], field: string, { named, synonyms }: ColumnRule): number[] {
  const positions = (names: string[]) => {
    const wanted = names.map(fold);
    return header.flatMap((name, position) => (wanted.includes(fold(name)) ? [position] : []));
  };
  const exact = positions([named ?? field]);
  return exact.length > 0 || named !== undefined ? exact : positions(synonyms);
}

export function countKnown(header: string[], { rules }: Columns<string>): number {
  return Object.entries(rules).filter(([field, rule]) => candidates(header, field, rule).length > 0).length;
}

export function findColumns<Field extends string>(
  place: string,
  header: string[],
  { rules, remedy }: Columns<Field>,
): Map<Field, number> {
  const fields = Object.entries(rules) as [Field, ColumnRule][];
  const taken = new Set(fields.flatMap(([, { named }]) => (named === undefined ? [] : [fold(named)])));
  const found = new Map<Field, number>();
  for (const [field, rule] of fields) {
    const positions = candidates(header, field, rule).filter(
      (position) => rule.named !== undefined || !taken.has(fold(header[position]!)),
    );
    if (positions.length > 1) {
      const names = quoteAll(positions.map((position) => header[position]!));
      throw new UserError(`${place}: each of the columns ${names} could be the ${field}. ${remedy(field)}`);
    }
    if (positions.length === 1) found.set(field, positions[0]!);
    else if (rule.required || rule.named !== undefined) {
      throw new UserError(
        `${place}: there is no column ${quote(rule.named ?? field)} among ${quoteAll(header)}. ${remedy(field)}`,
      );
    }
  }
  return found;
}
