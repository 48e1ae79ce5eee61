import { type CountryCode, getCountries, getCountryCallingCode, Metadata } from 'libphonenumber-js/min';
import { type Rule, USER } from './rule.ts';

const NORTH_AMERICAN =
  /^(?:1[ .-]|1(?=\())?(?:\(\d{3}\)[ -]?\d{3}[ .-]?|\d{3}[ .-]\d{3}[.-]|[2-9]\d\d[ -]\d{3} )\d{4}$/;
/** How every number starts that needs no introduction. It spares a list of figures the slower tests. */
const START = /^(?:[(+]|0\d|1?\D?\(|(?:1\D)?\d{3}\D\d{3}\D\d{4})/;
const INTRODUCED =
  /\b(?:tel|(?:tele)?phone|mobile|cell|fax|whatsapp|sms|call|dial|(?:text|ring|reach|contact) (?:me|us|him|her|them)|(?:my|his|her|our|their) number)(?:[ .:#]+(?:me|us|him|her|them|at|on|is|no|number))*[ .:#]*$/i;
const OTHER_CODE = /(?:\b(?:isbn|issn|doi|order|invoice|id|ref)(?:-1[03])?[ .:#]*|[$€£¥] ?)$/i;
/** A date, or a range of years. */
const DATE =
  /^(?:\d\d?([./-])\d\d?\1(?:\d\d){1,2}(?: |$)|\d{4}([./-])\d\d?\2\d\d?(?: |$)|(?:19|20)\d\d[ /-]+(?:19|20)\d\d$)/;
/** A decimal, or a round figure. */
const FIGURE = /^(?:\+?\d+\.\d+$|\+?\d{1,3}(?:[ .]\d{3})*[ .]000$)/;

/** Almost any digits are a number in some country, so the way that they are written or introduced must say so too. */
function isPhone(written: string, before: string): boolean {
  const digits = written.replace(/\D/g, '');
  if (digits.length < 7 || digits.length > 15) return false;
  if (INTRODUCED.test(before)) return !DATE.test(written);
  // A calling code or a bracketed area code speaks for itself.
  if (/^\(?\+\d{1,3}[ (-]/.test(written) && isInternational(digits) && !/[ .]000[ .]000$/.test(written))
    return true;
  if (written.includes('(') && NORTH_AMERICAN.test(written)) return true;
  if (OTHER_CODE.test(before) || DATE.test(written) || FIGURE.test(written)) return false;
  if (NORTH_AMERICAN.test(written)) return true;
  if (digits.length < 9) return false;
  if (/^\(?(?:\+|00[1-9])/.test(written)) return isInternational(digits.replace(/^00/, ''));
  return /^\(?0[1-9]/.test(written) && digits.length >= 10 && digits.length <= 12;
}

let plans: Set<string> | undefined;

/** Whether a calling code leads a length that its country uses. The library's parser is too slow for a page of figures. */
function isInternational(digits: string): boolean {
  const known = (plans ??= new Set(getCountries().flatMap(plansOf)));
  return [1, 2, 3].some((cut) => {
    const national = digits.slice(cut);
    // A trunk 0 is often written too, as in +44 (0)20.
    return [national, national.replace(/^0/, '')].some(({ length }) =>
      known.has(`${digits.slice(0, cut)} ${length}`),
    );
  });
}

function plansOf(country: CountryCode): string[] {
  const metadata = new Metadata();
  metadata.selectNumberingPlan(country);
  return metadata
    .numberingPlan!.possibleLengths()
    .map((length) => `${getCountryCallingCode(country)} ${length}`);
}

const withPlainMarks = (text: string) => text.replace(/[‐-–−]/g, '-').replace(/[\u00A0\u2009\u202F]/g, ' ');

export const PHONES: Rule = {
  cue: /\d(?:\D{0,3}\d){6}/,
  pattern:
    /(?<![a-z\d]|\d[./:-])(?:\(?\+ ?|\()?\d(?:(?:[\u00A0\u2009\u202F ./‐-–−-]| - | ?\(|\)[ -]?)?\d){6,16}(?![a-wyz\d%]|:\d)/gi,
  mask: USER,
  measure([match], before) {
    if (!INTRODUCED.test(before) && !START.test(match)) return 0;
    // Another figure may follow the number.
    for (let written = withPlainMarks(match); written; written = written.replace(/(?:^|[ /]+)[^ /]*$/, '')) {
      if (isPhone(written, before)) return written.length;
    }
    return 0;
  },
};
