import { DATA_SUMMARY, type DataSettings, type Input, type StoredModel } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { modelOf } from '@threadwise/pipeline';
import { hasBlob, readRecord, type TaskRecord } from '@threadwise/store';
import { readJson } from '@threadwise/tables';
import * as z from 'zod';
import { describeData } from './describe-data.ts';
import { storedOutcome } from './outcome.ts';

/** The migration of the first release's manifests, which named tasks and left the rest to their records. */

export const firstRunSchema = z.object({
  system: z.string(),
  subset: z.string().nullable(),
  seed: z.int().nullable(),
  task: z.string(),
  ingest: z.string(),
  tokens: z.object({ task: z.string(), encoder: z.string() }).optional(),
  embed: z.string().optional(),
});

type Digests = Record<'config' | 'tokenizer' | 'weights', string>;

/** Leaves out a system if the store has lost one of its records, or the summary of its data. */
export async function migrateRuns(
  store: string,
  runs: z.infer<typeof firstRunSchema>[],
  keys: ReadonlyMap<string, string>,
): Promise<StoredModel[]> {
  const records = new Map<string, TaskRecord | undefined>();
  for (const [id, key] of keys) records.set(id, await readRecord(store, key));
  const models: StoredModel[] = [];
  for (const ofSystem of groupBy(runs, ({ system, subset }) => JSON.stringify([system, subset])).values()) {
    const { system, subset, task, ingest, tokens, embed } = ofSystem[0]!;

    if ([task, ingest, tokens?.task, embed].some((id) => id !== undefined && !records.get(id))) continue;
    const of = (id: string) => records.get(id)!.ingredients;
    const summary = storedOutcome(store, records.get(ingest)!, 'cached').files['summary.json']!;
    if (!(await hasBlob(store, summary.digest))) continue;
    const rendered =
      tokens && (of(tokens.task) as { settings: { input?: Input; maxTokens: number }; inputs: Digests });
    models.push({
      system,
      subset,
      kind: modelOf(of(task)) ?? (of(task).kind === 'train' ? 'encoder' : 'ngram'),
      rendering: rendered ? { input: 'single', ...rendered.settings } : null,
      ...describeData(
        of(ingest).settings as Partial<DataSettings>,
        await readJson(summary.path, DATA_SUMMARY),
      ),
      encoder: rendered
        ? {
            name: tokens.encoder,
            digests: {
              config: rendered.inputs.config,
              tokenizer: rendered.inputs.tokenizer,
              weights: embed && (of(embed).inputs as Digests).weights,
            },
          }
        : null,
      runs: ofSystem.map(({ seed, task: id }) => ({ seed, id, key: keys.get(id)! })),
    });
  }
  return models;
}
