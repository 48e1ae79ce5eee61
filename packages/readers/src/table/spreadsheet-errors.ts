import { UserError } from '@threadwise/contracts';
import { mask } from '@threadwise/texts';
import { contentId } from '../formats/made-ids.ts';
import { count, type Repairs } from '../repairs.ts';

/** Stands for a formula that was saved without a result, which is what pandas makes of a text that begins with =. */
const NO_RESULT = '#NO_RESULT!';
const ERROR = /^#(?:NAME\?|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|ERROR|NO_RESULT)!)$/;
/** The cell of a label that is unknown, which not even data.emptyLabel reads. */
export const LOST = '\0';
/** In any other field, #N/A is a missing value. */
const NEVER_MISSING = ['id', 'text', 'title'];

const ERROR_TYPE = /(<(?:\w+:)?c\s[^<>]*?\bt=["'])e(?=["'])/g;
/** A formula whose result is the empty text has the type str. */
const BARE_FORMULA = /<c\b(?![^<>]*\bt="str")([^<>]*)><f>[^<]*<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/g;

/** A sheet's XML with each error as its text, as in CSV. read-excel-file would give a blank, and has no option. */
export function withErrorsAsText(xml: string): string {
  return xml
    .replace(BARE_FORMULA, (_, attributes: string) => {
      return `<c${attributes.replace(/\st="\w+"/, '')} t="str"><v>${NO_RESULT}</v></c>`;
    })
    .replace(ERROR_TYPE, '$1str');
}

/** Beyond so many cells, and one in a hundred rows, a column was destroyed. */
const FEW = 5;

/** Lets a few errors pass as unknown values, if `forgives`. */
export function createLosses(forgives: boolean, rows: number, repairs: Repairs) {
  let left = forgives ? Math.max(Math.min(FEW, Math.ceil(rows / 2)), rows / 100) : 0;
  const lost = new Set<string>();
  return {
    /** The value of a cell, or null for an error. */
    spare(value: unknown, field: string, place: string): unknown {
      if (
        typeof value !== 'string' ||
        !(ERROR.test(value) || (value === '#N/A' && NEVER_MISSING.includes(field)))
      )
        return value;
      if (--left < 0) throw refusal(value, field, place);
      count(repairs, 'spreadsheet-error');
      lost.add(field);
      return null;
    },
    /** Once a row's cells are read. A blank would say something else than that these are unknown. */
    settle(cells: Partial<Record<string, string>>): void {
      if (lost.size === 0) return;
      const made = () => `lost-${contentId(JSON.stringify([mask(cells.text ?? ''), cells.time]))}`;
      if (lost.has('id')) cells.id = made();
      if (lost.has('parent_id')) cells.parent_id = `above-${made()}`;
      if (lost.has('text') || lost.has('label')) cells.label = LOST;
      lost.clear();
    },
  };
}

function refusal(value: string, field: string, place: string): UserError {
  const found = value === NO_RESULT ? 'a formula with no result' : `the spreadsheet error ${value}`;
  const cause = ['#NAME?', '#ERROR!', NO_RESULT].includes(value)
    ? ' A spreadsheet takes a text that begins with =, + or - for a formula.'
    : '';
  return new UserError(
    `${place}: the ${field} is ${found}, so its value is lost.${cause} ` +
      'Enter it again in a cell formatted as text, clear the cell, or use the export as it was before a spreadsheet held it.',
  );
}
