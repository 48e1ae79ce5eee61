import { UserError } from '@threadwise/contracts';
import { memoised } from '@threadwise/lists';
import { quote, quoteAll } from '../quote.ts';
import { ANY_NAME, fold, isCalled, stepsAfter } from './paths-in-cells.ts';

export type ColumnNames = string | string[] | false;

export interface ColumnRule {
  required?: boolean;
  synonyms: string[];
  /** Synonyms that often mean something else. They are taken only for a required field that has no other column left. */
  weak?: string[];
  /** Synonyms that are taken only in place of an ignored column. */
  standIns?: string[];
  /** The user's own name for the column, which then is the only one accepted; several make a list; false, none. */
  named?: ColumnNames;
  /** A tool's, which counts where nothing is named, and the file has it. Of several, the first will do, unless they are joined. */
  preferred?: ColumnNames;
  /** A named column may be absent. */
  dispensable?: boolean;
  /** Naming its column leaves that free to be another field too. */
  shares?: boolean;
  /** Of several synonyms, the first will do, and of several spellings of it, its own. */
  ranked?: boolean;
  /** Unless it is named, the column is not looked for once one of these earlier fields is found. */
  unless?: string[];
  /** A cell may be a list, which is given as JSON. With `nested`, so may its members, or it may be an object. */
  list?: boolean | 'nested';
  /** What several columns are joined by. A cell may then be a list of pieces. */
  join?: string;
  /** Is given each of those columns' texts. */
  clean?: (text: string, place: string) => string;
  /** Only the rows with one of these values are read. */
  keeps?: string[];
}

export interface Columns<Field extends string> {
  rules: Record<Field, ColumnRule>;
  /** What to do about a column that is absent or could be either of two. */
  remedy: (field: Field) => string;
  /** As data.within and data.ignore. */
  within?: string[];
  ignore?: string[];
  /** A few cells may be lost to a spreadsheet's errors. */
  forgives?: boolean;
}

/** Enough to look for columns, without choosing among them. */
export type Rules = Pick<Columns<string>, 'rules' | 'within'>;

/** Where a field is read from: a column, and the steps into its cells. */
export interface Source {
  position: number;
  steps: string[];
  /** The steps lead to lists or objects. */
  isNested?: boolean;
}

export function nameOf(header: string[], { position, steps }: Source): string {
  return [header[position]!, ...steps].join('.');
}

/** A column of a published corpus, which has one name. */
export function fixedColumn(named: string, required: boolean): ColumnRule {
  return { named, required, dispensable: !required, synonyms: [] };
}

const listed = (names: ColumnNames | undefined) => (names ? [names].flat() : []);

function alsoWithin(names: string[], within: string[] = []): string[] {
  return names.flatMap((name) => [name, ...within.map((prefix) => `${prefix}.${name}`)]);
}

/** Tells whether a column could be read, or unless it must be read `whole`, holds what could. */
export function wantedBy({ rules, within }: Rules, whole = false): (column: string) => boolean {
  const entries = Object.entries(rules).filter(([, { named }]) => named !== false);
  const known = entries.flatMap(([field, { named, synonyms, standIns = [] }]) =>
    named ? [] : [field, ...synonyms, ...standIns],
  );
  const given = alsoWithin(
    entries.flatMap(([, { named, preferred }]) => listed(named ?? preferred)),
    within,
  );
  const folded = new Set([...alsoWithin(known, within), ...given].map(fold));
  const paths = given.filter((name) => name.includes('.'));
  return (column) =>
    folded.has(fold(column)) ||
    paths.some((name) => isCalled(column, name) || (!whole && stepsAfter(column, name)));
}

/** Every name that could be read, folded, up to its first open key. */
export function wantedStarts({ rules, within }: Rules): string[] {
  const names = Object.entries(rules).flatMap(([field, { named, preferred, synonyms, standIns = [] }]) =>
    named === undefined ? [...listed(preferred), field, ...synonyms, ...standIns] : listed(named),
  );
  return alsoWithin(names, within).map((name) => fold(name.split(ANY_NAME)[0]!));
}

/**
 * How many fields the names could hold, with a name for each. Fields that are left unread count, so that `run` and
 * `predict` find the same header.
 */
export function countKnown(header: string[], { rules, within }: Rules, withSynonyms = true): number {
  const present = new Set(header.map(fold));
  const matches = Object.entries(rules).flatMap(([field, { named, preferred, synonyms, weak }]) => {
    const names = named
      ? listed(named)
      : [...listed(preferred), ...(weak?.includes(field) ? [] : [field]), ...(withSynonyms ? synonyms : [])];
    return (
      alsoWithin(names, within)
        .map(fold)
        .find((name) => present.has(name)) ?? []
    );
  });
  return new Set(matches).size;
}

export function namesRequired(header: string[], { rules, within }: Rules): boolean {
  const required = Object.entries(rules).filter(([, rule]) => rule.required);
  return countKnown(header, { rules: Object.fromEntries(required), within }) > 0;
}

export function absentColumn(place: string, name: string, header: string[], remedy: string): string {
  return `${place}: there is no column ${quote(name)} among ${quoteAll(header)}. ${remedy}`;
}

/** The source of each field that is in the header, or those of its several columns. `waysIn` gives the steps, with any open name filled in, at which some cell has something. */
export function findColumns<Field extends string>(
  place: string,
  header: string[],
  { rules, remedy, within, ignore = [] }: Columns<Field>,
  waysIn: (source: Source) => Source[],
): Map<Field, Source[]> {
  const positions = [...header.keys()];
  const alike = (name: string) => positions.filter((at) => isCalled(header[at]!, name));
  const whole = (found: number[]) => found.map((position): Source => ({ position, steps: [] }));
  // Prodigy's _timestamp may stand beside a user's timestamp.
  const ignored = new Set(
    ignore.flatMap((name) => (header.includes(name) ? header.indexOf(name) : alike(name))),
  );
  const one = (field: Field, sources: Source[]) => {
    if (sources.length < 2) return sources[0];
    const names = quoteAll(sources.map((source) => nameOf(header, source)));
    throw new UserError(`${place}: each of the columns ${names} could be the ${field}. ${remedy(field)}`);
  };

  const inCells = memoised((name: string) =>
    positions.flatMap((position) => {
      const steps = stepsAfter(header[position]!, name);
      return steps ? waysIn({ position, steps }) : [];
    }),
  );
  /** Only the user can name a column that is ignored. */
  function called(given: string, { named }: ColumnRule): Source[] {
    const ways = alsoWithin([given], within).flatMap((name) => [
      whole(positions.filter((at) => header[at] === name)),
      whole(alike(name)),
      inCells(name),
    ]);
    const allowed = ways.map((way) => way.filter(({ position }) => named || !ignored.has(position)));
    return allowed.find(({ length }) => length > 0) ?? [];
  }
  const keyOf = (source: Source) => [source.position, ...source.steps].join('.');

  const fields = Object.entries(rules) as [Field, ColumnRule][];
  const taken = new Set(
    fields
      .flatMap(([, rule]) =>
        rule.shares ? [] : listed(rule.named ?? rule.preferred).flatMap((name) => called(name, rule)),
      )
      .flatMap((source) => [String(source.position), keyOf(source)]),
  );
  const found = new Map<Field, Source[]>();

  function recognised(
    field: Field,
    { synonyms, weak = [], standIns = [], required, ranked }: ColumnRule,
  ): Source[] {
    const isLast = required === true && header.filter(Boolean).length === found.size + 1;
    const names = [field, ...synonyms].filter((name) => isLast || !weak.includes(name));
    const isDisplaced = names.flatMap(alike).some((at) => ignored.has(at));
    for (const group of isDisplaced ? [names, standIns] : [names]) {
      for (const prefix of alsoWithin([''], within)) {
        const free = group.map((name) =>
          [...whole(alike(prefix + name)), ...(prefix ? inCells(prefix + name) : [])].filter(
            (source) => !taken.has(keyOf(source)) && !ignored.has(source.position) && !source.isNested,
          ),
        );
        // The field's own name overrules its synonyms.
        const first = free.find((matches, rank) => matches.length > 0 && (ranked === true || rank === 0));
        const exact =
          ranked && first?.find((source) => group.some((name) => prefix + name === nameOf(header, source)));
        const matches = (exact ? [exact] : first) ?? [
          ...new Map(free.flat().map((source) => [keyOf(source), source])).values(),
        ];
        if (matches.length > 0) return matches.sort((a, b) => a.position - b.position);
      }
    }
    return [];
  }

  for (const [field, rule] of fields) {
    const { named, preferred, required, dispensable, unless } = rule;
    if ((named ?? preferred) === false) continue;
    const names = listed(named ?? preferred);
    const first =
      named || rule.join !== undefined
        ? names
        : names.filter((name) => called(name, rule).length > 0).slice(0, 1);
    const given = first.map((name) => one(field, called(name, rule)));
    const present = given.filter((source) => source !== undefined);
    if (!named && present.length === 0) {
      if (unless?.some((other) => found.has(other as Field))) continue;
      present.push(...[one(field, recognised(field, rule)) ?? []].flat());
    }

    if (named ? present.length === given.length : present.length > 0) found.set(field, present);
    else if (required || (named && (!dispensable || present.length > 0)))
      throw new UserError(
        absentColumn(place, listed(named)[given.indexOf(undefined)] ?? field, header, remedy(field)),
      );
  }
  return found;
}
