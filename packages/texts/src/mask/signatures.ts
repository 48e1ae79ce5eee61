import { type Rule, USER } from './rule.ts';

const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]m\b)?`;
const MONTH = String.raw`\p{L}{3,10}\.?`;
const DAY = String.raw`(?:\d{1,4}[./\-]\d\d?[./\-]\d{1,4}|\d\d?\.? ${MONTH},? \d{4}|${MONTH} \d\d?,? \d{4}|\d{4} ${MONTH} \d\d?)`;
const ZONE_NAME = '(?:UTC|GMT|[CEMP][SD]T|CES?T|BST)';
const ZONE = String.raw`(?:Z|[+\-]\d\d:?\d\d| ?\(${ZONE_NAME}\)| ${ZONE_NAME}\b)`;
const MOMENT = `(?:${CLOCK},? ${DAY}|${DAY}(?:T|,? (?:at |à )?)${CLOCK})`;

const USER_PAGE = String.raw`(?:user|benutzer(?:in)?|utilisat(?:eur|rice)|usuari[oa]|utente|gebruiker)`;
const PAGE = String.raw`(?:(?:discussion[ _])?${USER_PAGE}(?:[ _](?:talk|diskussion))? ?:|special:(?:contrib(?:ution)?s|emailuser)/)`;
const TEMPLATE = String.raw`\{\{(?:u|user|ping|re|reply(?: ?to)?|unsigned(?: ?ip)?2?)\|[^{}\n]{1,200}\}\}`;
const WIKI_USER = String.raw`(?:\[\[ ?(?::?[a-z]{1,3}:|:){0,2}${PAGE}[^\[\]\n]{1,300}\]\]|${TEMPLATE})`;
/** How the links of a signature read once a page is plain text. */
const TALK = String.raw`\( ?talk(?: ?[|·•/] ?contribs)? ?\)`;
const GAP = String.raw`(?:[ \u00A0,|·•/\-–—]|</?(?:sup|sub|small|span|font|b|i)>){0,12}`;
const FURTHER = String.raw`(?:${GAP}(?:${WIKI_USER}|\((?:${GAP}${WIKI_USER}){1,4}${GAP}\)|${TALK})){0,6}`;
const SIGNER = String.raw`(?:${WIKI_USER}|(?<![^\s\-–—])[^\s\-–—]{1,40} ${TALK}(?=${GAP}${MOMENT}))`;

const WIKI_SIGNATURES: Rule = {
  cue: /\[\[|\{\{|\( ?talk/i,
  pattern: new RegExp(`${SIGNER}${FURTHER}(?:${GAP}${MOMENT}${ZONE}?)?`, 'giu'),
  mask: USER,
};

/** A wiki's own form of timestamp is a signature whatever stands before it, unless a sentence leads up to it. */
const WIKI_TIMES: Rule = {
  cue: /\d \([A-Z]{3,4}\)/,
  pattern: new RegExp(
    String.raw`(?:${USER}${GAP})?(?<!\d|\b(?:at|on|of|by|since|until) )${CLOCK}, ${DAY} \(${ZONE_NAME}\)`,
    'gu',
  ),
  mask: USER,
};

const WROTE = '(?:wrote|a écrit ?|escribió|ha scritto|escreveu)';
/** A mail program's line. Without a time of day or an address, it may be a writer's own sentence. */
const REPLY_LINES: Rule = {
  cue: /(?:wrote|écrit ?|escribió|scritto|escreveu):|schrieb /,
  pattern: new RegExp(
    String.raw`\b(?:On|Le|El|Il|Em) (?=[^\n]{0,20}\d)[^\n]{1,160}?(?:\n[^\n]{0,80}?)??(?=\s${WROTE}:)|\bAm [^\n]{1,50} schrieb [^:\n]{1,120}(?=:)`,
    'g',
  ),
  mask: USER,
  measure: ([line]) => (/\d:\d\d|@/.test(line) && !/[a-z]{5}[.!?] [A-Z]/.test(line) ? line.length : 0),
};

const TAG = '(?:quote|user|member|mention)';
/** Writers often break a tag's closing bracket, so a name must not run on to a later one. */
const TAG_VALUE = String.raw`"[^"\]\n]{1,200}"(?: \w{1,20}=[^\s\]]{1,40}){0,5}|[^\[\];\n]{1,40};\d+|[^\[\];\n]{1,60}(?=\])`;
const QUOTED = [
  String.raw`(?<=\[${TAG}=)(?:${TAG_VALUE})`,
  String.raw`(?<=\[${TAG} )\w{1,20}=[^\]\n]{1,200}(?=\])`,
  String.raw`(?<=\[(?:user|member|mention)(?:=[^\]\n]{1,40})?\])[^\[\n]{1,60}(?=\[/)`,
  String.raw`(?<=\boriginally posted by:? )[\p{L}\p{N}_][\p{L}\p{N}_\-]{0,40}`,
];

const QUOTE_TAGS: Rule = {
  cue: new RegExp(String.raw`\[${TAG}|posted by`, 'i'),
  pattern: new RegExp(QUOTED.join('|'), 'giu'),
  mask: USER,
};

/** The first words of a name such as "Kit Marsh (talk)", whose last word the signature takes. */
const GIVEN_NAMES: Rule = {
  cue: /\( ?talk/,
  pattern: new RegExp(String.raw`(?<!\p{L})(?:\p{Lu}\p{L}{1,20} ){1,2}\p{Lu}\p{L}{1,20}(?= ${TALK})`, 'gu'),
  mask: USER,
};

export const SIGNATURES = [GIVEN_NAMES, WIKI_SIGNATURES, REPLY_LINES, QUOTE_TAGS];

/** "-- @USER, 4 March 2024 09:00", and "@USER wrote on" such a time. */
const SIGNED_TIMES: Rule = {
  cue: /@USER[^]{1,40}\d:\d\d/,
  pattern: new RegExp(
    String.raw`(?<=(?:--|[–—~]|\b[Pp]osted by) ?)${USER}${GAP}(?:on )?${MOMENT}${ZONE}?|${USER}${GAP}${MOMENT}${ZONE}$|${USER} (?:wrote|said) (?:on|at) ${MOMENT}${ZONE}?`,
    'gimu',
  ),
  mask: USER,
};

/** The name in "Given Family <address>". */
const ADDRESSEES: Rule = {
  cue: /<@USER>/,
  pattern: /(?:"[^"\n]{1,60}"|(?<!\p{L})\p{Lu}[\p{L}'’-]{1,30} \p{Lu}[\p{L}'’-]{1,30}) <@USER>/gu,
  mask: USER,
};

const ROAD = String.raw`(?:Street|Road|Avenue|Lane|Drive|Boulevard|St|Rd|Ave|Blvd)\b`;
/** Set off as an address is, which "in 2008 Wall Street" and "the 5 Wall Street banks" are not. */
const STREETS: Rule = {
  cue: new RegExp(` ${ROAD}`),
  pattern: new RegExp(
    String.raw`(?<=^|[,:] |\bat |\baddress is )(?!(?:19|20)\d\d )\d{1,5}[A-Za-z]? (?:\p{Lu}\p{L}{1,20} ){1,3}${ROAD}`,
    'gmu',
  ),
  mask: USER,
};

/** What stands around a name or an address that is masked already. */
export const SIGNATURE_REMAINS = [WIKI_TIMES, SIGNED_TIMES, ADDRESSEES, STREETS];
