import { LETTER, UNSPACED } from './letters.ts';
import { type Rule, USER } from './rule.ts';
import { isWord, KNOWN } from './words.ts';

const CHARACTER = `(?:${LETTER}|_)`;
const WORD = `${CHARACTER}+`;
const NAME = String.raw`${WORD}(?:[.\-]${WORD})*`;

const spelt = (word: string) => String.raw` ?[\[({<] ?${word} ?[\])}>] ?`;
const SPELT_DOT = `(?:${spelt('dot')}| dot )`;
const DOT = String.raw`(?:\.|${SPELT_DOT})`;
/** A plain "at" needs more: "worked at a dot com" is no address. */
const AT = String.raw`(?:[@＠]|%40|${spelt('(?:at|@)')}| at (?!the )(?=[\w\-]{3,63}${SPELT_DOT}(?:com?|org|net|edu|gov|ac)\b))`;
const JOINT = String.raw`(?:[.+%\-'’]|${SPELT_DOT})`;
const MAILBOX = String.raw`(?<!${CHARACTER}[.+%\-'’]?)${CHARACTER}{1,64}(?:${JOINT}${CHARACTER}{1,64}){0,15}`;

export const EMAILS: Rule = {
  cue: /[@＠]|%40|at ?[\])}>]|dot\b/i,
  pattern: new RegExp(String.raw`@?${MAILBOX}${AT}${WORD}(?:-+${WORD})*(?:${DOT}${NAME})+`, 'giu'),
  mask: USER,
  // A price, as in "3@4.50".
  measure: ([address]) => (/^\d+@\d+\.\d+$/.test(address) ? 0 : address.length),
};

/** Slack's and Discord's, and the ways to mention a name with spaces. */
const ENCLOSED = String.raw`<@[!&]?(?!USER>)\w{1,40}(?:\|[^<>\n]{0,80})?>|(?<![a-z\d])@(?:"[^"\n]{1,60}"|\*\*[^*\n]{1,60}\*\*|\[[^\[\]\n]{1,60}\])`;

export const ENCLOSED_MENTIONS: Rule = { cue: /<@|@["*[]/, pattern: new RegExp(ENCLOSED, 'gi'), mask: USER };

/** As on Twitter, "@" after a Latin letter is no mention ("p@ss"), except in "RT@name". */
export const MENTIONS: Rule = {
  cue: /[@＠]/,
  pattern: new RegExp(
    String.raw`(?:(?<![a-z\d])|(?<=\bRT))(?:[@＠](?:${NAME}|[${UNSPACED}][${UNSPACED}ー\w]*))+(?:#\d{4}\b)?`,
    'giu',
  ),
  mask: USER,
  // What follows a placeholder was no part of the detail.
  measure: ([mention]) => (/^@USER(?:[.-]|_+$)/.test(mention) ? 0 : mention.length),
};

export const REDDIT_USERS: Rule = {
  cue: /u\/|\/user\//i,
  pattern: /(?<![a-z\d])(?:\/?u|\/user)\/[\w-]+/gi,
  mask: USER,
};

/** Discord's name#1234, unlike issue#1234. */
export const TAGS: Rule = {
  cue: /\w#\d{4}/,
  pattern: new RegExp(String.raw`(?<!${CHARACTER}|[/@])(${CHARACTER}{4,32})#\d{4}\b`, 'gu'),
  mask: USER,
  measure: ([tag, name]) => (isWord(name!, KNOWN) ? 0 : tag.length),
};
