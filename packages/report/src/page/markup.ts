import { visibleLines } from '@threadwise/texts';

/** Finished HTML or SVG. A plain string is always text, so it is not possible to forget to escape one. */
export interface Markup {
  source: string;
}

export type Content = Markup | string | number | false | null | undefined | Content[];

/** `false` and `undefined` leave an attribute out. */
type Attributes = Record<string, string | number | boolean | undefined>;

const VOID_TAGS = new Set(['input', 'meta']);

function escape(text: string): string {
  return visibleLines(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function serialise(content: Content): string {
  if (content === false || content === null || content === undefined) return '';
  if (Array.isArray(content)) return content.map(serialise).join('');
  return typeof content === 'object' ? content.source : escape(String(content));
}

/** An element. `selector` is its tag and classes, as in "p.note". */
export function h(selector: string, ...content: Content[]): Markup {
  return element(selector, {}, ...content);
}

/** An element with attributes. */
export function element(selector: string, attributes: Attributes, ...content: Content[]): Markup {
  const [tag, ...classes] = selector.split('.') as [string, ...string[]];
  const written = Object.entries<Attributes[string]>({ class: classes.join(' ') || undefined, ...attributes })
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => (value === true ? ` ${name}` : ` ${name}="${escape(String(value))}"`));
  const opening = `<${tag}${written.join('')}>`;
  return { source: VOID_TAGS.has(tag) ? opening : `${opening}${serialise(content)}</${tag}>` };
}
