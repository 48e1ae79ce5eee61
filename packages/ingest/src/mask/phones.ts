import { type CountryCode, getCountries, getCountryCallingCode, Metadata } from 'libphonenumber-js/min';
import { type Rule, USER } from './rule.ts';

const NORTH_AMERICAN =
  /^(?:1[ .-]|1(?=\())?(?:\(\d{3}\)[ -]?\d{3}[ .-]?|\d{3}[ .-]\d{3}[.-]|[2-9]\d\d[ -]\d{3} )\d{4}$/;
/** How every number starts that needs no introduction. It spares a list of figures the slower tests. */
const START = /^(?:[(+]|0\d|1?\D?\(|(?:1\D)?\d{3}\D\d{3}\D\d{4})/;
const INTRODUCED =
  /\b(?:tel|(?:tele)?phone|mobile|cell|fax|whatsapp|sms|call|text|ring|dial|reach|contact|(?:my|his|her|our|their) number)(?:[ .:#]+(?:me|us|him|her|them|at|on|is|no|number))*[ .:#]*$/i;
const OTHER_CODE = /(?:\b(?:isbn|issn|doi|order|invoice|id|ref)(?:-1[03])?[ .:#]*|[$€£¥] ?)$/i;
/** A date, a range of years, a decimal or a round figure. */
const FIGURE =
  /^(?:\d\d?([./-])\d\d?\1(?:\d\d){1,2}(?: |$)|\d{4}([./-])\d\d?\2\d\d?(?: |$)|(?:19|20)\d\d[ /-]+(?:19|20)\d\d$|\+?\d+\.\d+$|\+?\d{1,3}(?:[ .]\d{3})*[ .]000$)/;

/** Almost any digits are a number in some country, so the way that they are written or introduced must say so too. */
function isPhone(written: string, introduced: boolean): boolean {
  const digits = written.replace(/\D/g, '');
  if (digits.length < 7 || digits.length > 15 || FIGURE.test(written)) return false;
  if (introduced || NORTH_AMERICAN.test(written)) return true;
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
    const introduced = INTRODUCED.test(before);
    if (!(introduced || START.test(match)) || OTHER_CODE.test(before)) return 0;
    // Another figure may follow the number.
    for (let written = withPlainMarks(match); written; written = written.replace(/(?:^|[ /]+)[^ /]*$/, '')) {
      if (isPhone(written, introduced)) return written.length;
    }
    return 0;
  },
};
