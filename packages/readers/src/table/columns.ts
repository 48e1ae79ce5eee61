import { UserError } from '@threadwise/contracts';
import { quote, quoteAll } from '../quote.ts';

export interface ColumnRule {
  required?: boolean;
  synonyms: string[];
  /** Synonyms that often mean something else. They are taken only for a required field that has no other column left. */
  weak?: string[];
  /** The user's own name for the column, which then is the only one accepted; several make a list; false, none. */
  named?: string | string[] | false;
  /** A named column may be absent. */
  dispensable?: boolean;
  /** Naming its column leaves that free to be another field too. */
  shares?: boolean;
  /** Of several synonyms, the first will do. */
  ranked?: boolean;
  /** Unless it is named, the column is not looked for once one of these earlier fields is found. */
  unless?: string[];
  /** A cell may be a list, which is given as JSON. */
  list?: boolean;
}

export interface Columns<Field extends string> {
  rules: Record<Field, ColumnRule>;
  /** What to do about a column that is absent or could be either of two. */
  remedy: (field: Field) => string;
}

/** Enough to look for columns, without choosing among them. */
export type Rules = Pick<Columns<string>, 'rules'>;

/** "Parent ID", "parent_id", "parentId" and the nested "parent.id" are one name. */
export function fold(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_.-]/g, '');
}

/** A column of a published corpus, which has one name. */
export function fixedColumn(named: string, required: boolean): ColumnRule {
  return { named, required, dispensable: !required, synonyms: [] };
}

function namesOf(field: string, { named, synonyms }: ColumnRule): string[] {
  return named === false ? [] : named === undefined ? [field, ...synonyms] : [named].flat();
}

/** Every name that could be read, folded. */
export function wantedNames({ rules }: Rules): string[] {
  return Object.entries(rules).flatMap(([field, rule]) => namesOf(field, rule).map(fold));
}

/**
 * How many fields the names could hold, with a name for each. Fields that are left unread count, so that `run` and
 * `predict` find the same header.
 */
export function countKnown(header: string[], { rules }: Rules, withSynonyms = true): number {
  const present = new Set(header.map(fold));
  const matches = Object.entries(rules).flatMap(([field, { named, synonyms }]) => {
    const names = named ? [named].flat() : [field, ...(withSynonyms ? synonyms : [])];
    return names.map(fold).find((name) => present.has(name)) ?? [];
  });
  return new Set(matches).size;
}

export function namesRequired(header: string[], { rules }: Rules): boolean {
  const required = Object.entries(rules).filter(([, rule]) => rule.required);
  return countKnown(header, { rules: Object.fromEntries(required) }) > 0;
}

export function absentColumn(place: string, name: string, header: string[], remedy: string): string {
  return `${place}: there is no column ${quote(name)} among ${quoteAll(header)}. ${remedy}`;
}

/** The position of each field that is in the header, or the positions of its several named columns. */
export function findColumns<Field extends string>(
  place: string,
  header: string[],
  { rules, remedy }: Columns<Field>,
): Map<Field, number[]> {
  const fields = Object.entries(rules) as [Field, ColumnRule][];
  const taken = new Set(
    fields.flatMap(([, { named, shares }]) => (named && !shares ? [named].flat().map(fold) : [])),
  );
  const alike = (name: string) => [...header.keys()].filter((at) => fold(header[at]!) === fold(name));
  const one = (field: Field, positions: number[]) => {
    if (positions.length < 2) return positions[0];
    const names = quoteAll(positions.map((position) => header[position]!));
    throw new UserError(`${place}: each of the columns ${names} could be the ${field}. ${remedy(field)}`);
  };

  const found = new Map<Field, number[]>();
  for (const [field, { named, required, dispensable, ranked, unless, weak = [], ...rule }] of fields) {
    if (named === false || (!named && unless?.some((other) => found.has(other as Field)))) continue;
    const names = named ? [named].flat() : [field];
    const positions = names.map((name) => {
      if (named) {
        const exact = alike(name).filter((at) => header[at] === name);
        return one(field, exact.length > 0 ? exact : alike(name));
      }
      const isLast = required === true && header.filter(Boolean).length === found.size + 1;
      const free = namesOf(field, rule).map((known) =>
        taken.has(fold(known)) || (weak.includes(known) && !isLast) ? [] : alike(known),
      );
      // The field's own name overrules its synonyms.
      const first = free.find((matches, rank) => matches.length > 0 && (ranked === true || rank === 0));
      return one(field, first ?? [...new Set(free.flat())].sort((a, b) => a - b));
    });
    const present = positions.filter((position) => position !== undefined);
    if (present.length === names.length) found.set(field, present);
    else if (required || (named && (!dispensable || present.length > 0))) {
      throw new UserError(absentColumn(place, names[positions.indexOf(undefined)]!, header, remedy(field)));
    }
  }
  return found;
}
