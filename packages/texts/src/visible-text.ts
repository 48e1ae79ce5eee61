// Control characters, line separators, overrides of the writing direction, and what XML cannot hold.
const UNSEEN = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

const spell = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Spells out, as `\u001b`, each character that would act on a terminal, break a row or corrupt a file. */
export function visible(text: string): string {
  return text.replace(UNSEEN, spell);
}

/** The same for a message's text, which keeps its tabs and line breaks. */
export function visibleLines(text: string): string {
  return text.replace(UNSEEN, (character) => ('\t\r\n'.includes(character) ? character : spell(character)));
}
