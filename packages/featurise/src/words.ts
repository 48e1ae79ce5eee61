import {
  countRows,
  createPacker,
  packedSequences,
  packTexts,
  type Sequences,
  textAt,
  type Texts,
} from '@threadwise/tables';

/** Distinct words that are held at once. */
const MAX_WORDS = 200_000;

/**
 * What `encode` would give for the texts, from the tokens of their distinct words, which are far fewer. It is for a
 * tokenizer that reads a word alike wherever it stands. A word includes the space before it.
 */
export async function encodeByWord(
  texts: Texts,
  encode: (words: Texts) => Promise<Sequences>,
  maxWords = MAX_WORDS,
): Promise<Sequences> {
  const packer = createPacker<Int32Array>(Int32Array);
  for (let row = 0; row < countRows(texts);) {
    const numbers = new Map<string, number>();
    const numbered = createPacker<Int32Array>(Int32Array);
    const numberOf = (word: string) => numbers.get(word) ?? numbers.set(word, numbers.size).size - 1;
    for (; row < countRows(texts) && numbers.size < maxWords; row++) {
      numbered.append(wordsOf(textAt(texts, row)).map(numberOf));
      numbered.endRow();
    }
    const { tokens, offsets } = await encode(packTexts([...numbers.keys()]));
    const [words, starts] = numbered.finish();
    for (let i = 1, at = 0; i < starts.length; i++) {
      for (; at < starts[i]!; at++) packer.append(tokens, offsets[words[at]!], offsets[words[at]! + 1]);
      packer.endRow();
    }
  }
  return packedSequences(packer);
}

/** A byte-level tokenizer joins white space to what is around it, so no cut is made after any that might be such. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  let from = 0;
  for (let at = text.indexOf(' ', 1); at >= 0; at = text.indexOf(' ', at + 1)) {
    const before = text.charCodeAt(at - 1);
    // Printable ASCII, and the alphabets from Latin to Ethiopic.
    if ((before > 0x20 && before < 0x7f) || (before > 0xa0 && before < 0x1680)) {
      words.push(text.slice(from, at));
      from = at;
    }
  }
  words.push(text.slice(from));
  return words;
}
