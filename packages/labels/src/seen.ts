import type { SeenCounts, Sighting } from '@threadwise/contracts';

/** With fewer items left, a score is mostly chance. A small split may have fewer, if it keeps half of its own. */
const FEWEST_UNSEEN = 20;

type Sighted = Sighting & { label: string };

export function countSeen(items: readonly Sighted[]): SeenCounts {
  const unseen = items.filter(({ seen }) => seen === null);
  const labels = new Set(unseen.map(({ label }) => label));
  return {
    items: items.length,
    inTrainingThread: items.filter(({ seen }) => seen === 'thread').length,
    copies: items.filter(({ seen }) => seen === 'copy').length,
    enoughUnseen:
      unseen.length === items.length ||
      (labels.size > 1 && unseen.length >= Math.min(FEWEST_UNSEEN, items.length / 2)),
  };
}

/** Whether the held-out items of an experiment can bear a verdict. */
export function hasEnoughUnseen(seen: Record<string, SeenCounts | null> | null): boolean {
  return Object.values(seen ?? {}).every((counts) => counts?.enoughUnseen ?? true);
}

export function unseenCount({ items, inTrainingThread, copies }: SeenCounts): number {
  return items - inTrainingThread - copies;
}

/** The items to choose epochs, settings and systems on. Too few would choose by chance, so then all are taken. */
export function itemsToChooseOn<Item extends Sighted>(items: readonly Item[]): Item[] {
  const { enoughUnseen } = countSeen(items);
  return items.filter(({ seen }) => seen === null || !enoughUnseen);
}
