import { isObject } from './json.ts';
import { ruleOf } from './table/message-columns.ts';
import { fold } from './table/paths-in-cells.ts';

/** What a message calls its replies. Their shape alone cannot tell, since tokens and options also have an id and a text. */
export const REPLY_LISTS = ['replies', 'children', 'comments', 'responses', 'answers'];
const TEXT_NAMES = new Set(['text', ...ruleOf('text').synonyms].map(fold));

export function holdsReplies(message: object): boolean {
  return Object.entries(message).some(
    ([name, value]) => value instanceof Object && REPLY_LISTS.includes(fold(name)) && hasMessages(value),
  );
}

/** In a list, by id, or in an envelope such as { "count": 1, "data": [...] }. */
function hasMessages(value: unknown): boolean {
  if (Array.isArray(value)) return isObject(value[0]);
  return (
    isObject(value) &&
    Object.entries(value).some(([name, member]) => TEXT_NAMES.has(fold(name)) || hasMessages(member))
  );
}
