import * as z from 'zod';

/** A list in which no value repeats. */
export function distinct<Item extends z.ZodType>(item: Item) {
  return z.array(item).refine((list) => new Set(list).size === list.length, 'a value is listed twice');
}
