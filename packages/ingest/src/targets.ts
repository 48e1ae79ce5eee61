import type { GivenItem, IngestSettings } from './corpus.ts';
import type { Trees } from './forest.ts';
import { count, type Repairs } from './repairs.ts';

/** The labelled messages that are to be classified. In data without replies, all are. */
export function chooseTargets(
  items: GivenItem[],
  { messages, features }: Trees,
  { targets = 'replies' }: IngestSettings,
  repairs: Repairs,
): GivenItem[] {
  if (targets === 'all' || !features.includes('replies')) return items;
  const replies = items.filter(({ message }) => messages.get(message)!.depth > 0);
  count(repairs, 'labelled-initial-claim', items.length - replies.length);
  if (targets === 'replies') return replies;

  const answered = new Set(Array.from(messages.values(), ({ parent }) => parent));
  const leaves = replies.filter(({ message }) => !answered.has(message));
  count(repairs, 'labelled-inner-reply', replies.length - leaves.length);
  return leaves;
}
