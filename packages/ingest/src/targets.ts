import type { DataSettings } from '@threadwise/contracts';
import { count, type GivenItem, type Repairs } from '@threadwise/readers';
import type { Trees } from './forest.ts';

type TargetSettings = Pick<DataSettings, 'targets'>;

/** For a message's id, the rule that makes it context only, if any does. Where no message has its parent, none does. */
export function contextRule({ messages, orphans, features }: Trees, { targets = 'replies' }: TargetSettings) {
  const answered = new Set(targets === 'leaves' ? Array.from(messages.values(), ({ parent }) => parent) : []);
  return (id: string) => {
    if (targets === 'all' || !features.includes('replies')) return undefined;
    if (messages.get(id)!.depth === 0 && !orphans.has(id)) return 'labelled-initial-claim';
    return answered.has(id) ? 'labelled-inner-reply' : undefined;
  };
}

/** The labelled messages that are to be classified. */
export function chooseTargets(
  items: GivenItem[],
  trees: Trees,
  settings: TargetSettings,
  repairs: Repairs,
): GivenItem[] {
  const ruleFor = contextRule(trees, settings);
  return items.filter(({ message }) => {
    const rule = ruleFor(message);
    if (rule) count(repairs, rule);
    return !rule;
  });
}
