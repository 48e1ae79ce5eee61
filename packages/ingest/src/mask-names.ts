import { groupBy } from '@threadwise/lists';
import type { Corpus } from '@threadwise/readers';
import {
  findNames,
  indexNames,
  isOrdinary,
  LINK,
  mask,
  type Names,
  plainText,
  replaceSpans,
  type Span,
  USER,
} from '@threadwise/texts';
import type { Trees } from './forest.ts';
import { threadKeys } from './thread-keys.ts';

/** Rewrites the trees' texts, with @USER for each name of an author of the same conversation. */
export function maskNames(corpus: Corpus, trees: Trees, settings: { maskNames?: boolean }): void {
  if (settings.maskNames === false || !corpus.posts.some(({ author, names }) => author ?? names?.length))
    return;
  const stays = (written: string) => written.includes(LINK) || (!settings.maskNames && isOrdinary(written));
  const { messages } = trees;
  const keys = threadKeys(corpus, trees, () => null);
  for (const posts of groupBy(corpus.posts, ({ id }) => keys.get(messages.get(id)!.thread)!).values()) {
    const names = indexNames(new Set(posts.flatMap(({ author, names = [] }) => [author ?? '', ...names])));
    if (names.keys.size === 0) continue;
    const find = (text: string) => findNames(text, names, stays).map((span) => withMarks(text, span));
    for (const { id, text } of posts) {
      const message = messages.get(id)!;
      const known = (message.text.includes(USER) ? withWholeMentions(text, names) : null) ?? message.text;
      const masked = replaceSpans(known, find, USER);
      // A name may have hidden that a signature stands around it.
      message.text = masked === known ? known : mask(masked);
      message.meta &&= replaceSpans(message.meta, find, USER);
    }
  }
}

/** With the "@" before a name, and Discord's number after it. */
function withMarks(text: string, [start, end]: Span): Span {
  return [
    start - Number(text[start - 1] === '@'),
    end + (/^#\d{4}\b/.test(text.slice(end, end + 6)) ? 5 : 0),
  ];
}

/** Masks the text anew if it has a mention such as "@Wren Heron", of which `mask` alone takes the first word. */
function withWholeMentions(written: string, names: Names): string | null {
  const text = plainText(written);
  const find = (part: string) =>
    findNames(part, names, (name) => !/\s/.test(name)).filter(([start]) => part[start - 1] === '@');
  const joined = replaceSpans(text, find, USER.slice(1));
  return joined === text ? null : mask(joined);
}
