import { EMAILS, ENCLOSED_MENTIONS, MENTIONS, REDDIT_USERS, TAGS } from './mask/handles.ts';
import { HOSTS, IPV4, IPV6, LINKS, WWW_LINKS } from './mask/links.ts';
import { plainText, replaceSpans, type Span, withoutMarkup } from './mask/markup.ts';
import { PHONES } from './mask/phones.ts';
import type { Rule } from './mask/rule.ts';
import { SIGNATURE_REMAINS, SIGNATURES } from './mask/signatures.ts';

/** A detail that can hold another comes before it. */
const RULES = [
  ...SIGNATURES,
  LINKS,
  ENCLOSED_MENTIONS,
  EMAILS,
  WWW_LINKS,
  HOSTS,
  IPV6,
  IPV4,
  TAGS,
  MENTIONS,
  REDDIT_USERS,
  PHONES,
  ...SIGNATURE_REMAINS,
];
/** No rule finds anything in a text without one of these, and one test is quicker than each rule's own. */
const ANY_CUE = /[@＠<[{*\\/\d\p{Cf}]|\.[^\s.]|dot\b|did:|posted by/iu;
/** Masking or decoding one thing can lay bare another. The bound keeps the time linear for a text that is built to go on. */
const MOST_PASSES = 8;
const LOOK_BACK = 40;

/** The text that is stored: plain, with links as HTTPURL and whatever names or reaches a person as @USER. */
export function mask(text: string): string {
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const masked = maskOnce(plainText(text));
    if (masked === text) break;
    text = masked;
  }
  return text;
}

function maskOnce(text: string): string {
  if (!ANY_CUE.test(text)) return text;
  const seen = withoutMarkup(text)?.seen;
  for (const rule of RULES) {
    if (rule.cue.test(text) || (seen !== undefined && rule.cue.test(seen)))
      text = replaceSpans(text, (part) => find(rule, part), rule.mask);
  }
  return text;
}

function find({ pattern, measure }: Rule, text: string): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { index } = match;
    const length = measure?.(match, text.slice(Math.max(0, index - LOOK_BACK), index)) ?? match[0].length;
    if (length > 0) spans.push([index, index + length]);
    // A match that is no detail may hold the start of one.
    pattern.lastIndex = index + (length || (text.codePointAt(index)! > 0xffff ? 2 : 1));
  }
  return spans;
}
