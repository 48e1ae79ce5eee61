import { isIPv4, isIPv6 } from 'node:net';
import { parse } from 'tldts';
import { LETTER, UNSPACED } from './letters.ts';
import { LINK, type Rule, USER } from './rule.ts';
import { COMMONEST, isWord, KNOWN } from './words.ts';

/** A link keeps the brackets that it opens and a part of its path in any script. It ends before final punctuation. */
const KEPT = String.raw`\([^\s()]*\)|\[[^\s\[\]]*\]|(?<=[/=#@])[${UNSPACED}]+`;
const BREAK = String.raw`\s<>"“”«»，。、！？「」—–…()\[\]${UNSPACED}`;
const REST = String.raw`(?:[^${BREAK}]|${KEPT})*(?:[^${BREAK}.,;:!?'’*]|${KEPT})`;
/** A word may run into "http://", and is no part of it. */
const SCHEME = String.raw`(?:https?|s?ftp|\b(?![a-z]{0,20}(?:https?|ftp):)[a-z][a-z\d]{1,19})://|\bdid:(?:plc|web):`;

export const LINKS: Rule = {
  cue: /:\/\/|did:/i,
  pattern: new RegExp(`(?:${SCHEME})${REST}`, 'giu'),
  mask: LINK,
};

export const WWW_LINKS: Rule = {
  cue: /www\./i,
  pattern: new RegExp(String.raw`\bwww\.${REST}`, 'giu'),
  mask: LINK,
};

const LABEL = String.raw`${LETTER}(?:${LETTER}|[_\-](?=-?${LETTER})){0,62}`;
const PATH = new RegExp(String.raw`(?::\d{2,5})?(?:(?:/|\?(?=[\w\-]{1,40}=)|#(?=\w))${REST}|/)?`, 'uy');
const RESERVED = /\.(?:example|test|invalid|local|internal)$/;
const FILE_TYPES = /^(?:md|py|sh|rs|pm|ps|so|cc|ml|mk|mm|tf|zip|mov|java)$/;
/** These count as common words: two file types that are also the domains of many sites, and a word of chat. */
const WORDLIKE = /^(?:pl|pt|lol)$/;
const SOFTWARE = /^(?:(?:asp|ado|vb|ml)\.net|socket\.io)$/;

function pathAt(text: string, index: number): string {
  PATH.lastIndex = index;
  return PATH.exec(text)![0];
}

/** Most top-level domains are words or file types too, so "agree.It", "over.now" and "main.py" must be told from hosts. */
function isHost(host: string, hasPath: boolean): boolean {
  const lower = host.toLowerCase();
  const { isIcann, domain, publicSuffix } = parse(lower, { extractHostname: false });
  if (!isIcann || domain === null) return hasPath && RESERVED.test(lower);
  if (SOFTWARE.test(lower)) return false;
  const labels = host.split('.');
  const last = labels.pop()!;
  if (/^(?:com|org|edu|gov)$/i.test(last) || publicSuffix!.includes('.')) return true;
  if (hasPath) return true;
  if (FILE_TYPES.test(last.toLowerCase()) || labels.every((label) => /^(?:\d+|.)$/.test(label))) return false;
  const isWordlike = !/^(?:net|info)$/i.test(last) && (isWord(last, COMMONEST) || WORDLIKE.test(last));
  // A capital starts a sentence, unless neither side of the dot is a word.
  if (/^\p{Lu}/u.test(last) && /\p{Ll}/u.test(host))
    return !isWordlike && !labels.every((label) => isWord(label, KNOWN));
  if (!isWordlike) return true;
  return !labels.every((label) => isWord(label, KNOWN) || /^\p{Lu}\p{Ll}+$/u.test(label));
}

export const HOSTS: Rule = {
  cue: /[^\s.]\.[^\s\d.,"')][^\s.]/,
  pattern: new RegExp(String.raw`(?<!${LETTER}[._\-]?|[@＠])${LABEL}(?:\.${LABEL}){1,9}`, 'gu'),
  mask: LINK,
  measure({ 0: host, index, input }) {
    const end = index + host.length;
    // A call in a program, such as log.info(x).
    if (input[end] === '(' && !host.endsWith('.com')) return 0;
    const hasPath = /^(?::\d{2,5})?(?:\/[^\s/]|\?[\w-]+=)/.test(input.slice(end, end + 50));
    if (isHost(host, hasPath)) return host.length + pathAt(input, end).length;
    // A word may follow with no space: "example.org.Then", "example.org-based".
    const shorter = host.replace(/[.-][^.-]*$/, '');
    return isHost(shorter, false) ? shorter.length : 0;
  },
};

const VERSION = /\b(?:v|ver|version|build|release|firmware|update|patch|section|clause)[.:]? ?$/i;
const ADDRESS = /\b(?:ip|ipv4|address|dns|ping|server|host|by)(?: is)?:? ?$/i;

export const IPV4: Rule = {
  cue: /\.\d+\.\d+\.\d/,
  pattern: /(?<![a-z\d]|\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d|[a-z])/gi,
  mask: USER,
  measure({ 0: address, index, input }, before) {
    if (!isIPv4(address) || VERSION.test(before)) return 0;
    // Small numbers, as in 2.6.32.5, are far more often a version or a section.
    if (/^\d\.\d\.\d\d?\.\d\d?$/.test(address) && !ADDRESS.test(before)) return 0;
    return address.length + pathAt(input, index + address.length).length;
  },
};

export const IPV6: Rule = {
  cue: /:[\da-f]{0,4}:/i,
  pattern: /(?<![a-z\d])(?=[a-f]{0,3}\d)[\da-f]{4}(?::[\da-f]{0,4}){2,7}(?<![^:]:)(?![a-z\d])/gi,
  mask: USER,
  measure: ([address]) => (isIPv6(address) ? address.length : 0),
};
