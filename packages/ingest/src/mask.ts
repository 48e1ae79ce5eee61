// Every pattern starts at a fixed prefix or, by a lookbehind, at the start of a run of the characters that it
// repeats. So a failed match is not tried again one character later, and masking takes linear time.

/** In these scripts the next word follows without a space, so a change to one of them ends a name or a link. */
export const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => String.raw`\p{Script=${script}}`)
  .join('');
const UNSPACED_WORD = String.raw`[${UNSPACED}][${UNSPACED}ー\w]*`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])`;
/** Markdown escapes the underscores of a name. */
export const WORD = String.raw`(?:${LETTER}|\\_)+`;
const NAME = String.raw`${WORD}(?:[.\-]${WORD})*`;

const EMAIL = String.raw`(?<!${LETTER}[.+%\-\\]?)${LETTER}+(?:(?:[.+%\-]|\\(?=_))${LETTER}+)*@${WORD}(?:-+${WORD})*\.${NAME}`;
/** As on Twitter, "@" after a Latin letter is no mention ("p@ss"), except in "RT@name". */
const MENTION = String.raw`(?:(?<![a-z\d])|(?<=\bRT))(?:[@＠](?:${NAME}|${UNSPACED_WORD}))+`;
const REDDIT_USER = String.raw`(?<![a-z\d/])(?:/?u|/user)/(?:[\w\-]|\\_)+`;

const BARE_HOST = String.raw`(?<![\w\-]\.?)(?:[a-z\d\-]+\.)+(?:com|org|net|edu|gov|info|[a-z]{2})/`;
const LINK_START = String.raw`(?:(?:https?|ftp)://|\bwww\.|${BARE_HOST})`;
/** A link keeps the brackets that it opens and a part of its path in any script. It ends before final punctuation. */
const KEPT = String.raw`\([^\s()]*\)|\[[^\s\[\]]*\]|(?<=[/=#@])[${UNSPACED}]+`;
const BREAK = String.raw`\s<>"“”«»，。、！？「」—–…()\[\]${UNSPACED}`;
const LINK = String.raw`${LINK_START}(?:[^${BREAK}]|${KEPT})*(?:[^${BREAK}.,;:!?'’*]|${KEPT})`;

const PRIVATE = new RegExp(`(${LINK})|${EMAIL}|${MENTION}|${REDDIT_USER}`, 'giu');

/** The text that is stored: trimmed, with \n for line ends, links as HTTPURL and mentions as @USER. */
export function mask(text: string): string {
  const plain = text.normalize('NFC').replace(/\r\n?/g, '\n').trim();
  if (!/[@＠/]|www\./i.test(plain)) return plain;
  return plain.replace(PRIVATE, (_, link?: string) => (link === undefined ? '@USER' : 'HTTPURL'));
}
