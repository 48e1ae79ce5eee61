import { type Labelling, UserError } from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import { labelKey, tidyLabel } from '../label-spellings.ts';
import { quote, quoteAll } from '../quote.ts';
import { count, type Repairs } from '../repairs.ts';
import { type Cell, checkLength, isFlag, isOn, MAX_VALUE_LENGTH, surelyMissing } from '../values.ts';
import { labelList } from './label-lists.ts';
import type { LabelSettings } from './label-settings.ts';
import { columnsOf, type LabelCell, splitVotes } from './vote-cells.ts';

/** The names in each cell, or null where it has no label. `listed` if they are laid out as sets. */
interface Parts {
  parts: (string[] | null)[];
  listed: boolean;
}

const SEPARATORS = [',', ';', '|', '#'];

/** The names of the label columns, if the setting gives several. */
export function severalNames(named: string | string[] | false | undefined): string[] | undefined {
  return Array.isArray(named) ? named : undefined;
}

/** A column of labels, as each cell's votes: mostly one, or none. It is read as a whole, since the task follows from all of its cells. */
export function readLabels(
  given: LabelCell[],
  settings: LabelSettings,
  repairs: Repairs,
): { labelling: Labelling; votes: string[][] } {
  const { votes: cells, wereSplit } = splitVotes(given, settings, repairs);
  const { labelSeparator, classNames } = settings;
  const names = wereSplit ? undefined : settings.names;
  const empty = settings.emptyLabel === undefined ? undefined : labelKey(String(settings.emptyLabel));
  const clean = (value: string) => {
    if (!surelyMissing(value) || labelKey(value) === empty) return value;
    count(repairs, 'missing-marker');
    return '';
  };
  const meansSets = empty !== undefined || labelSeparator !== undefined;
  if (meansSets && (settings.task ?? 'multilabel') !== 'multilabel') {
    throw new UserError(
      'data.labelSeparator and data.emptyLabel describe label sets. Remove them, or data.task.',
    );
  }
  const declared = meansSets ? 'multilabel' : settings.task;
  const { parts, listed } = names
    ? severalColumns(cells, names, clean, declared)
    : oneColumn(
        cells.map(({ place, value }) => ({ place, value: clean(value) })),
        declared,
        labelSeparator,
        repairs,
      );

  const task = declared ?? (listed ? 'multilabel' : 'single-label');
  const labelling = { task, targets: task === 'multi-target' ? names! : [] };
  const labelOf = (written: string[] | null, { place, value }: Cell) => {
    if (!written) return empty === '' ? joinLabel(labelling, []) : null;
    const members = written
      .map((member) => tidyLabel(checkLength(member, MAX_VALUE_LENGTH, 'label', place)))
      .filter((member) => member !== '' && (empty === undefined || labelKey(member) !== empty))
      .flatMap((member) => (classNames ? nameOf(member, classNames, place) : member));
    if (classNames && members.length === 0 && written.some(Boolean)) return null;
    if (settings.emptyList === 'unlabelled' && !written.some(Boolean)) return null;
    if (task !== 'single-label' || members.length === 1) return joinLabel(labelling, members);
    if (members.length > 0)
      throw new UserError(
        `${place}: ${quote(value)} holds ${members.length} labels. Keep one, remove data.task, or if they are votes, set data.votes to true.`,
      );
    if (!declared) count(repairs, 'empty-list');
    return null;
  };
  const votes = given.map((): string[] => []);
  cells.forEach((cell, index) => {
    const label = labelOf(parts[index]!, cell);
    if (label !== null) votes[cell.owner]!.push(label);
  });
  return { labelling, votes };
}

function nameOf(number: string, names: string[], place: string): string[] {
  const name = names.includes(number) ? number : /^\d+$/.test(number) ? names[Number(number)] : undefined;
  if (name !== undefined || number === '-1') return name === undefined ? [] : [name];
  throw new UserError(
    `${place}: the label ${quote(number)} is not the number of one of the ${names.length} data.classNames.`,
  );
}

function oneColumn(
  cells: Cell[],
  task: LabelSettings['task'],
  separator: string | undefined,
  repairs: Repairs,
): Parts {
  if (task === 'multi-target') {
    throw new UserError(
      'data.task is multi-target, which needs a list of label columns: one for each target.',
    );
  }
  const distinct = new Map(cells.toReversed().map((cell) => [cell.value, cell]));
  const values = [...distinct.keys()];
  const lists = new Map(values.map((value) => [value, labelList(distinct.get(value)!)]));
  const hasLists = [...lists.values()].some((list) => list?.isSure);
  if (separator === undefined && !hasLists && task !== 'single-label') {
    separator = findSeparator(cells, values, task === 'multilabel');
    const joined = cells.filter(({ value }) => separator !== undefined && value.includes(separator));
    if (!task) count(repairs, 'joined-labels', joined.length);
  }
  const parts = cells.map(({ value }) => {
    if (value === '') return null;
    const list = hasLists || task === 'multilabel' ? lists.get(value) : undefined;
    return list?.members ?? (separator === undefined ? [value] : value.split(separator));
  });
  return { parts, listed: separator !== undefined || (hasLists && areSets(parts)) };
}

/** Many tools write one class as a list of one, and no label as []. With a single name, that is all there is to tell apart. */
function areSets(parts: Parts['parts']): boolean {
  const lists = parts.flatMap((names) => (names ? [names.filter(Boolean)] : []));
  const sizes = new Set(lists.map(({ length }) => Math.min(length, 2)));
  return sizes.has(2) || (sizes.has(0) && new Set(lists.flat()).size < 2);
}

/** Unless sets are declared, "care,harm" is one only if its members also stand alone: "agree, strongly" is a class. */
function findSeparator(cells: Cell[], values: string[], declared: boolean): string | undefined {
  // "1,0" is how some countries write the class 1, and is no sign that 1 and 0 stand alone.
  const alone = new Set(values.filter((value) => !/^\d+,0+$/.test(value)).map(labelKey));
  alone.delete('');
  const joins = (value: string, separator: string) =>
    value.includes(separator) &&
    ((declared && separator !== '#') || value.split(separator).every((part) => alone.has(labelKey(part))));
  const found = SEPARATORS.filter((separator) => values.some((value) => joins(value, separator)));
  if (found.length < 2) return found[0];
  const { place, value } = cells.find(({ value }) => joins(value, found[1]!))!;
  throw new UserError(
    `${place}: the labels ${quote(value)} are joined by ${quote(found[1]!)}, but others by ${quote(found[0]!)}. ` +
      'Join them all one way, and set data.labelSeparator to it.',
  );
}

function severalColumns(
  cells: Cell[],
  names: string[],
  clean: (value: string) => string,
  task: LabelSettings['task'],
): Parts {
  const rows = cells.map((cell) => {
    const values = columnsOf(cell).members.map((value) => tidyLabel(clean(value)));
    return values.some((cell) => cell !== '') ? values : null;
  });
  const find = (test: (cell: string) => boolean) => {
    const index = rows.findIndex((values) => values?.some(test));
    const at = rows[index]?.findIndex(test);
    return at === undefined
      ? undefined
      : `${cells[index]!.place}: ${quote(names[at]!)} holds ${quote(rows[index]![at]!)}`;
  };

  const blank = find((cell) => cell === '');
  if (task === 'multi-target') {
    if (blank) throw new UserError(`${blank}. Give each target a class, or leave them all blank.`);
    return { parts: rows, listed: true };
  }
  const listIn = (value: string, row: number) => labelList({ place: cells[row]!.place, value });
  if (rows.some((values, row) => values?.some((value) => listIn(value, row)?.isSure))) {
    const joined = (values: string[], row: number) =>
      values.flatMap((value) => listIn(value, row)?.members ?? value);
    return { parts: rows.map((values, row) => values && joined(values, row)), listed: true };
  }
  const notFlag = find((cell) => !isFlag(cell));
  if (!notFlag) {
    return {
      parts: rows.map((values) => values && names.filter((_, at) => isOn(values[at]!))),
      listed: true,
    };
  }
  const problem = `${notFlag}, so the columns ${quoteAll(names)} are not flags of 0 and 1.`;
  const targets =
    "If each is an annotator's, set data.votes to true. If each is a target with a class of its own, set data.task to multi-target.";
  // A set names no member twice, but counts and scores repeat their zeros.
  const zeros = (values: string[] | null) =>
    values?.filter((cell) => /^(?:0|false|no)$/i.test(cell)).length ?? 0;
  if (rows.some((values) => zeros(values) > 1)) throw new UserError(`${problem} Mend the cell. ${targets}`);
  if (!task && !blank) {
    throw new UserError(`${problem} ${targets} If they name the members of one set, set it to multilabel.`);
  }
  return { parts: rows, listed: true };
}
