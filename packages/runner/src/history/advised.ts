import { isDeepStrictEqual } from 'node:util';
import type { DataSettings, RememberedPart, RememberedRun } from '@threadwise/contracts';
import { inTurn } from '@threadwise/lists';
import { type Graph, ingests, type Pipeline } from '@threadwise/pipeline';
import { type Outcomes, readItems, readSummary } from '../run/outcome.ts';
import { lastRun } from './run-files.ts';

type Advice = Pick<RememberedPart, 'relabelled' | 'advised'>;

/** How many test labels of each subset were changed to what a model predicted. Undefined if none was. */
export async function countAdvised(pipeline: Pipeline, graph: Graph, outcomes: Outcomes) {
  const last = await lastRun(pipeline);
  const counts = await inTurn(ingests(graph), async ({ subset }) => ({
    subset: subset ?? null,
    items: (await findAdvised(pipeline, last, outcomes, subset)).advised,
  }));
  return counts.some(({ items }) => items > 0) ? counts : undefined;
}

/** A table of corrections shows advice itself. In the data, it shows only against the last run. */
export async function findAdvised(
  pipeline: Pipeline,
  last: RememberedRun | undefined,
  outcomes: Outcomes,
  subset?: string,
): Promise<Advice> {
  const { corrected } = await readSummary(outcomes, subset);
  const part = last?.parts.find((one) => one.subset === (subset ?? null));
  const relabelled: Advice['relabelled'] = [];
  if (last && part) {
    const items = await readItems(outcomes, 'test', subset);
    const labels = new Map(items.map(({ id, label }) => [id, label]));
    const earlier = new Map(part.relabelled.map((item) => [item.id, item]));
    const [best] = part.systems.find(({ name }) => name === last.headline)?.runs ?? [];
    // Merging changes labels wholesale, and by no advice.
    const isMergedAnew = !isDeepStrictEqual(
      (last.settings.data as DataSettings).mergeLabels,
      pipeline.data.mergeLabels,
    );
    part.test.id.forEach((id, item) => {
      const [then, now] = [part.labels[part.test.truth[item]!]!, labels.get(id)];
      const { first = then } = earlier.get(id) ?? {};
      if (now === undefined) return;
      if (now === then || isMergedAnew) relabelled.push(...(earlier.has(id) ? [earlier.get(id)!] : []));
      else if (now !== first)
        relabelled.push({ id, first, advised: now === part.labels[best?.[item] ?? -1] });
    });
  }
  const ids = relabelled.flatMap(({ id, advised }) => (advised ? id : []));
  return { relabelled, advised: new Set(ids.concat(corrected?.advised ?? [])).size };
}
