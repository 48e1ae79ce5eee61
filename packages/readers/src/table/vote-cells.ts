import { UserError } from '@threadwise/contracts';
import { labelKey, tidyLabel } from '../label-spellings.ts';
import { quote } from '../quote.ts';
import { count, type Repairs } from '../repairs.ts';
import { type Cell, isFlag, spellsMissing } from '../values.ts';
import { labelList, type LabelList } from './label-lists.ts';
import type { LabelSettings } from './label-settings.ts';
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
  if (!settings.names && ![...lists.values()].some(Boolean)) joinedVotes(lists);
  const wereSplit = holdVotes(cells, (cell) => lists.get(cell.value), settings);
  const accepted = new Set((settings.verdicts ?? ACCEPTED).map((verdict) => labelKey(String(verdict))));

  const votes = cells.flatMap(({ place, value, verdict }, owner) => {
    const own = (wereSplit ? lists.get(value)?.members : undefined) ?? [value];
    const verdicts = verdict === undefined ? undefined : parseList(verdict)?.members;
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
  if (!names && task !== 'single-label') refuseVectors(cells, given);
  if (task === 'multilabel' || emptyLabel !== undefined || labelSeparator !== undefined) return false;
  // Columns may as well be flags, or targets.
  if (names) return task === 'single-label' && !given.flat().map(tidyLabel).every(isFlag);
  return mostlyRepeat(given);
}

/** A set names no member twice. */
function mostlyRepeat(lists: string[][]): boolean {
  const several = lists.filter(({ length }) => length > 1);
  return several.filter((members) => new Set(members).size < members.length).length > several.length / 2;
}

/** Makes lists of cells such as pro;pro;con, if that is what they mostly are. */
function joinedVotes(lists: Map<string, LabelList | undefined>): void {
  const parts = new Map(Array.from(lists.keys(), (value) => [value, tidyLabel(value).split(/ ?[,;|] ?/)]));
  if (!mostlyRepeat([...parts.values()].map((members) => members.filter(Boolean)))) return;
  for (const [value, members] of parts) lists.set(value, { members, isSure: false, isNested: false });
}

function refuseVectors(cells: Cell[], lists: string[][]): void {
  const at = lists.findIndex(({ length }) => length > 2);
  if (
    at < 0 ||
    !lists.every(
      (list) =>
        [0, lists[at]!.length].includes(list.length) &&
        list.every((member) => /^(?:[01](?:\.0)?|true|false)$/i.test(member)),
    )
  )
    return;
  throw new UserError(
    `${cells[at]!.place}: ${quote(cells[at]!.value)} could be votes, or a flag for each label. For votes, set data.votes to true. ` +
      'For flags, list their places as the label columns, as in [labels.0, labels.1, labels.2].',
  );
}
