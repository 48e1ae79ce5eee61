import { labelKey, tidyLabel } from '../label-spellings.ts';
import { count, type Repairs } from '../repairs.ts';
import { type Cell, isFlag, spellsMissing } from '../values.ts';
import type { LabelSettings } from './label-settings.ts';
import { labelList, type LabelList } from './label-lists.ts';
import { parseList } from './lists.ts';
import { LOST } from './spreadsheet-errors.ts';

const ACCEPTED = ['accept', 'accepted', 'approved', 'yes', 'true', '1'];

export interface LabelCell extends Cell {
  annotator?: string;
  /** Only where there is a column of verdicts. */
  verdict?: string;
}

/** One annotator's label, from the cell at `owner`. */
export interface Vote extends Cell {
  owner: number;
}

/** Cuts cells that hold several annotators' labels into those, and leaves out what was not accepted. */
export function splitVotes(
  cells: LabelCell[],
  settings: LabelSettings,
  repairs: Repairs,
): { votes: Vote[]; wereSplit: boolean } {
  const lists = new Map<string, LabelList | undefined>();
  for (const cell of cells)
    if (!lists.has(cell.value)) lists.set(cell.value, settings.names ? columnsOf(cell) : labelList(cell));
  const wereSplit = holdVotes(cells, (cell) => lists.get(cell.value), settings);
  const accepted = new Set((settings.verdicts ?? ACCEPTED).map((verdict) => labelKey(String(verdict))));

  const votes = cells.flatMap(({ place, value, verdict }, owner) => {
    const own = (wereSplit ? lists.get(value)?.members : undefined) ?? [value];
    const verdicts = wereSplit ? parseList(verdict ?? '')?.members : undefined;
    return own.flatMap((value, at) => {
      if (value === LOST || (wereSplit && value === '')) return [];
      if (verdict === undefined || accepted.has(labelKey(verdicts?.[at] ?? verdict)))
        return { place, value, owner };
      if (/[^\s,"[\]]/.test(value)) count(repairs, 'rejected-label');
      return [];
    });
  });
  return { votes, wereSplit };
}

/** The cell of several columns is a JSON list, with a text for each. */
export function columnsOf({ value }: Cell): LabelList {
  return {
    members: value === '' || value === LOST ? [] : (JSON.parse(value) as string[]),
    isSure: true,
    isNested: false,
  };
}

function holdVotes(
  cells: LabelCell[],
  listOf: (cell: Cell) => LabelList | undefined,
  settings: LabelSettings,
): boolean {
  const { votes, task, names, labelSeparator, emptyLabel } = settings;
  if (cells.some((cell) => listOf(cell)?.isNested)) return true;
  // The row is then one annotator's, or its list one set.
  const isOneVote =
    task === 'multi-target' ||
    cells.some(({ annotator }) => annotator) ||
    (task === 'multilabel' && !names && !labelSeparator);
  if (isOneVote || votes !== undefined) return !isOneVote && votes!;

  const given = cells.map((cell) => listOf(cell)?.members.filter((member) => !spellsMissing(member)) ?? []);
  if (task === 'multilabel' || emptyLabel !== undefined || labelSeparator !== undefined) return false;
  // Columns may as well be flags, or targets.
  if (names) return task === 'single-label' && !given.flat().map(tidyLabel).every(isFlag);
  // A set names no member twice.
  const several = given.filter(({ length }) => length > 1);
  return several.filter((members) => new Set(members).size < members.length).length > several.length / 2;
}
