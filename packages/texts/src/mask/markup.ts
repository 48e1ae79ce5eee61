import { decodeHTMLStrict } from 'entities/decode';

/** In NFC, trimmed, with \n for line ends and with entities decoded, however often they were encoded. */
export function plainText(text: string): string {
  const decoded = text.includes('&') ? decodeHTMLStrict(text.replace(/&(?:amp;|#38;)+/g, '&')) : text;
  return decoded.normalize('NFC').replace(/\r\n?/g, '\n').trim();
}

const INLINE = '(?:a|b|i|u|s|em|strong|span|font|mark|small|code|wbr)';
/** Inline tags, Markdown's emphasis and escapes, invisible characters, and the brackets of "example[.]org". */
const MARKUP = new RegExp(
  String.raw`</?${INLINE}(?: [\w\-]{1,30}="[^"<>]{0,200}"){0,8} ?/?>|\[/?[bius]\]|\*\*|\\(?=[/_.@:+-])|\p{Cf}|\[(?=\.\])|(?<=\[\.)\]`,
  'giu',
);

/** A text as a reader sees it, and where each of its characters is in the text. null if it has no markup. */
export function withoutMarkup(text: string): { seen: string; places: Uint32Array } | null {
  if (!/[<[*\\\p{Cf}]/u.test(text)) return null;
  const seen = text.replace(MARKUP, '');
  if (seen.length === text.length) return null;
  const places = new Uint32Array(seen.length);
  let [from, to] = [0, 0];
  for (const { 0: markup, index } of text.matchAll(MARKUP)) {
    while (from < index) places[to++] = from++;
    from += markup.length;
  }
  while (from < text.length) places[to++] = from++;
  return { seen, places };
}

export type Span = [start: number, end: number];

/** Puts `mask` for what `find` finds, in order, in the text as a reader sees it and then in the text as it is written. */
export function replaceSpans(text: string, find: (text: string) => Span[], mask: string): string {
  const view = withoutMarkup(text);
  if (view) {
    const spans = find(view.seen).map(([start, end]): Span => [
      view.places[start]!,
      view.places[end - 1]! + 1,
    ]);
    text = replaced(text, spans, mask);
  }
  return replaced(text, find(text), mask);
}

function replaced(text: string, spans: Span[], mask: string): string {
  if (spans.length === 0) return text;
  const kept = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start));
  return [...kept, text.slice(spans.at(-1)![1])].join(mask);
}
