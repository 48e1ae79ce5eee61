import { UserError } from '@threadwise/contracts';
import { Parser } from 'htmlparser2';

const MAX_NESTING = 1000;
const HIDDEN = /^(?:script|style|title|template)$/;
const BLOCK = /^(?:p|div|h[1-6]|blockquote|pre|[uod]l|li|d[td]|table|tr|hr|section|article|aside|figure)$/;

/** What a browser shows of a body: a line for each block, and a picture's description, which forums use for emoji. */
export function htmlToText(html: string, place: string): string {
  const pieces: string[] = [];

  let [depth, hidden, preformatted] = [0, 0, 0];
  const pass = (tag: string, step: 1 | -1) => {
    depth += step;
    if (HIDDEN.test(tag)) hidden += step;
    if (tag === 'pre') preformatted += step;
    if (BLOCK.test(tag) || tag === 'br') pieces.push('\n');
    if (tag === 'td' || tag === 'th') pieces.push(' ');
  };
  new Parser({
    onopentag(tag, { alt }) {
      if (depth >= MAX_NESTING) {
        throw new UserError(
          `${place}: the text's tags are nested over the limit of ${MAX_NESTING} levels. Mend or remove it.`,
        );
      }
      pass(tag, 1);
      if (tag === 'img' && alt) pieces.push(alt);
    },
    onclosetag(tag) {
      pass(tag, -1);
    },
    ontext(text) {
      if (hidden <= 0) pieces.push(preformatted > 0 ? text : text.replace(/[\r\n]/g, ' '));
    },
  }).end(html);
  const lines = pieces.join('').split('\n');
  return lines.flatMap((line) => line.replace(/[ \t\u00A0]+/g, ' ').trim() || []).join('\n');
}
