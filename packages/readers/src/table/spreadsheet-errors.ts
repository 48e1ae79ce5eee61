import { UserError } from '@threadwise/contracts';

/** Stands for a formula that was saved without a result, which is what pandas makes of a text that begins with =. */
const NO_RESULT = '#NO_RESULT!';
const ERROR = /^#(?:NAME\?|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|ERROR|NO_RESULT)!)$/;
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

export function refuseError(value: unknown, field: string, place: string): void {
  if (typeof value !== 'string') return;
  if (!ERROR.test(value) && !(value === '#N/A' && NEVER_MISSING.includes(field))) return;
  const found = value === NO_RESULT ? 'a formula with no result' : `the spreadsheet error ${value}`;
  const cause = ['#NAME?', '#ERROR!', NO_RESULT].includes(value)
    ? ' A spreadsheet takes a text that begins with =, + or - for a formula.'
    : '';
  throw new UserError(
    `${place}: the ${field} is ${found}, so its value is lost.${cause} ` +
      'Enter it again in a cell formatted as text, clear the cell, or use the export as it was before a spreadsheet held it.',
  );
}
