import {
  type Feature,
  type Forest,
  inputNeeds,
  lacking,
  type ModelDescription,
  readsVectors,
  UserError,
} from '@threadwise/contracts';
import { tally } from '@threadwise/lists';
import type { NewData } from './new-data.ts';
import type { Skipped } from './prediction.ts';

/** The messages that the model can label, and why it cannot label each of the others. */
export function chooseItems(
  description: ModelDescription,
  data: NewData,
): { forest: Forest; skipped: Skipped[] } {
  const { forest, leftOut } = data.threads;
  const skipped = [...leftOut];
  const items = forest.items.filter(({ id }) => {
    const reason = whySkipped(description, data, id);
    if (reason !== null) skipped.push({ id, reason });
    return reason === null;
  });
  if (items.length > 0) checkNeeds(description, data);
  return { forest: { ...forest, items }, skipped };
}

/** For a command, whose empty output would pass for success. A program has `skipped` to go by. */
export function chooseSomeItems(description: ModelDescription, data: NewData): Forest {
  const { forest, skipped } = chooseItems(description, data);
  if (forest.items.length > 0) return forest;
  const counts = tally(skipped.map(({ reason }) => reason));
  const reasons = [...counts].map(([reason, count]) => `\n  Skipped (${count}): ${reason}`);
  const remedy = lacksReplies(description, data)
    ? '\nNo message has a parent. If a column holds the parents, call it parent_id, or name it in data.columns.parent_id.'
    : '';
  throw new UserError(`${data.source} has no message that the model can label.${reasons.join('')}${remedy}`);
}

export function needsOf({ rendering, needs }: ModelDescription): readonly Feature[] {
  return needs ?? inputNeeds(rendering?.input ?? 'single');
}

/** Where nothing has a parent, ingest takes every text for an item. A model of replies cannot. */
function lacksReplies(description: ModelDescription, { threads }: NewData): boolean {
  const readsReplies = needsOf(description).includes('replies') && description.data.targets !== 'all';
  return readsReplies && !threads.features.includes('replies');
}

function whySkipped(description: ModelDescription, data: NewData, id: string): string | null {
  if (data.vectors && !data.vectors.has(id)) return 'It has no vector.';
  return lacksReplies(description, data)
    ? 'It is an initial claim, and the model reads replies in their thread.'
    : null;
}

function checkNeeds(description: ModelDescription, { threads, source, vectors }: NewData): void {
  const { system } = description;
  if (readsVectors(description) !== (vectors !== undefined)) {
    throw new UserError(
      vectors
        ? `The system ${system} reads the messages themselves. Leave the vectors out.`
        : `The system ${system} was trained on vectors made elsewhere. Give those of the new messages with ` +
            "--vectors, or with classifyFile's `vectors`.",
    );
  }
  const missing = lacking(['replies', ...threads.features], needsOf(description));
  if (missing.length === 0) return;
  throw new UserError(
    `${source} has no ${missing.join(' and no ')}, which the system ${system} reads. ` +
      "Add them, or use another of the pipeline's systems, such as pair or ngram.",
  );
}
