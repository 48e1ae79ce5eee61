import { ITEMS, type RememberedRun, SPLITS } from '@threadwise/contracts';
import { inTurn, sum } from '@threadwise/lists';
import { type Graph, ingestOf, ingests, output, type Pipeline } from '@threadwise/pipeline';
import { readParquet } from '@threadwise/tables';
import { fileOf, type Outcomes, readSummary } from '../run/outcome.ts';
import { readRun, runFiles } from './run-files.ts';

/**
 * The test labels that were changed to what a model predicted, through data.corrections or in the data itself.
 * The first are known from the data alone, and the second only from the last run.
 */
export async function countAdvised(pipeline: Pipeline, graph: Graph, outcomes: Outcomes): Promise<number> {
  const file = runFiles(pipeline).at(-1);
  const last = file && (await readRun(file));
  const counts = await inTurn(ingests(graph), async ({ subset }) => {
    const { corrected } = await readSummary(outcomes, subset);
    return Math.max(corrected?.advised ?? 0, (await findAdvised(last, outcomes, subset)).length);
  });
  return sum(counts);
}

export async function findAdvised(
  last: RememberedRun | undefined,
  outcomes: Outcomes,
  subset?: string,
): Promise<string[]> {
  const part = last?.parts.find((one) => one.subset === (subset ?? null));
  if (!part) return [];
  const items = await readParquet(
    fileOf(outcomes, output(ingestOf(subset), 'items.test.parquet')).path,
    ITEMS,
  );
  const labels = new Map(items.map(({ id, label }) => [id, label]));
  // Where classes were merged or renamed, labels change wholesale, and by no advice.
  const { splits } = await readSummary(outcomes, subset);
  const kept = new Set(SPLITS.flatMap((split) => splits[split].labels.map(({ label }) => label)));
  const isMerged = (label: string) => part.labelling.task === 'single-label' && !kept.has(label);
  const [best] = part.systems.find(({ name }) => name === last!.headline)?.runs ?? [];
  const advised = new Set(part.advised);
  return part.test.id.filter((id, item) => {
    const [then, now] = [part.labels[part.test.truth[item]!]!, labels.get(id)];
    if (now === then) return advised.has(id);
    return best && !isMerged(then) && now === part.labels[best[item]!];
  });
}
