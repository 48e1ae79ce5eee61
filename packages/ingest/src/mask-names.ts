import type { Corpus } from './corpus.ts';
import type { Trees } from './forest.ts';
import { groupBy } from './grouping.ts';
import { UNSPACED, WORD } from './mask.ts';

/** What is masked already, a character of a script without spaces, or a word. */
const TOKEN = new RegExp(`@USER|HTTPURL|[${UNSPACED}ー]|${WORD}`, 'gu');
/** A number or a shorter name, such as "42" or "al", would mask far more than itself. */
const MASKABLE = new RegExp(String.raw`^(?=.*\p{L})(?:.{3}|[${UNSPACED}]{2})`, 'su');
/** It bounds the work for each word of a text. */
const MOST_TOKENS = 16;

/** Names as paths of folded tokens. */
interface Trie {
  endsName: boolean;
  next: Map<string, Trie>;
}

/** Rewrites the trees' texts, with @USER for each name of an author of the same thread. */
export function maskNames({ posts }: Corpus, { messages }: Trees, settings: { maskNames?: boolean }): void {
  if (!settings.maskNames) return;
  for (const thread of groupBy(posts, ({ id }) => messages.get(id)!.thread).values()) {
    const names = trieOf(new Set(thread.flatMap(({ author, names = [] }) => [author ?? '', ...names])));
    for (const { id } of thread) {
      const message = messages.get(id)!;
      message.text = withoutNames(message.text, names);
    }
  }
}

function fold(token: string): string {
  return token.toLowerCase().replaceAll('\\', '');
}

function trieOf(names: Iterable<string>): Trie {
  const root: Trie = { endsName: false, next: new Map() };
  for (const name of names) {
    const plain = name.normalize('NFC').replace(/^(?:@|\/?u\/)/, '');
    if (!MASKABLE.test(plain)) continue;
    let node = root;
    for (const token of (plain.match(TOKEN) ?? []).slice(0, MOST_TOKENS).map(fold)) {
      if (!node.next.has(token)) node.next.set(token, { endsName: false, next: new Map() });
      node = node.next.get(token)!;
    }
    node.endsName = true;
  }
  return root;
}

/** Where several names start at one word, the longest is masked. */
function withoutNames(text: string, names: Trie): string {
  const tokens = [...text.matchAll(TOKEN)];
  let masked = '';
  let done = 0;
  for (const [first, { index }] of tokens.entries()) {
    if (index < done) continue;
    let end = 0;
    let node: Trie | undefined = names;
    for (let last = first; node && last < tokens.length; last++) {
      const token = tokens[last]!;
      node = node.next.get(fold(token[0]));
      if (node?.endsName) end = token.index + token[0].length;
    }
    if (end === 0) continue;
    masked += `${text.slice(done, index)}@USER`;
    done = end;
  }
  return masked + text.slice(done);
}
