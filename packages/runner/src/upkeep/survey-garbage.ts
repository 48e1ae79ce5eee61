import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { buildGraph } from '@threadwise/pipeline';
import { type Claim, findGarbage, type Garbage, takeInventory } from '@threadwise/store';
import { isExplained } from '../run/failures.ts';
import { artifactsFolder, readManifest } from '../run/manifest.ts';
import { workspaceName } from '../run/obtain.ts';
import type { Run } from '../run/run.ts';
import { trace } from '../run/walk.ts';
import { storesOf } from './stores.ts';

const DAY_MS = 24 * 3600_000;

export interface StoreGarbage {
  store: string;
  garbage: Garbage[];
  /** Pipelines whose keys cannot all be worked out, and why. What they last used is kept. */
  unsure: { pipeline: string; reason: string }[];
  /** Pipelines that no longer use the store, and lose results. */
  gone: string[];
  /** Other workspaces that use the store. What they last used is kept. */
  others: string[];
}

/** What no pipeline needs, in each store of a workspace. It deletes nothing. `forget` names other workspaces. */
export async function surveyGarbage(
  root: string,
  tools: Pick<Run, 'programs' | 'observer'>,
  forget: string[],
): Promise<StoreGarbage[]> {
  const { stores, broken } = storesOf(root);
  const surveys: StoreGarbage[] = [];
  for (const [store, pipelines] of stores) {
    const inventory = await takeInventory(store);
    inventory.scratch = inventory.scratch.filter((path) => !mayBePlanning(path));
    const keys = new Set<string>();
    /** By pipeline: why some keys are unknown, and the tasks whose keys are known all the same. */
    const doubts = new Map(
      broken.map((name) => [name, { reason: 'its file is wrong', known: [] as string[] }]),
    );
    for (const name of [...broken, ...pipelines.map(({ name }) => name)])
      for (const { key } of await inUse(root, name)) keys.add(key);
    for (const pipeline of pipelines) {
      try {
        const graph = buildGraph(pipeline);
        const { tasks, unknown } = await trace({ ...tools, pipeline, graph }, graph.nodes);
        for (const { key } of tasks) keys.add(key);
        // Until the first tasks have run again, nobody can tell whether an edit reaches the trained models.
        const known = tasks.map(({ node }) => node.id);
        if (unknown.length > 0) doubts.set(pipeline.name, { reason: 'it has tasks to run', known });
      } catch (error) {
        if (!isExplained(error)) throw error;
        doubts.set(pipeline.name, { reason: error.message.split('\n')[0]!, known: [] });
      }
    }

    const [unsure, gone, others] = [new Map<string, string>(), new Set<string>(), new Set<string>()];
    const honours = ({ workspace, pipeline, task, key }: Claim): boolean => {
      if (workspace !== workspaceName(root)) {
        if (!forget.includes(workspace)) others.add(workspace);
        return others.has(workspace);
      }
      const doubt = doubts.get(pipeline);
      if (doubt && !doubt.known.includes(task)) {
        unsure.set(pipeline, doubt.reason);
        return true;
      }
      if (!keys.has(key) && !pipelines.some(({ name }) => name === pipeline)) gone.add(pipeline);
      return keys.has(key);
    };
    const garbage = await findGarbage(store, inventory, { keys, honours });
    surveys.push({
      store,
      garbage,
      unsure: [...unsure].map(([pipeline, reason]) => ({ pipeline, reason })),
      gone: [...gone],
      others: [...others],
    });
  }
  return surveys;
}

/** The tasks behind the models that `predict` and `export` use, whatever has been edited or begun since. */
async function inUse(root: string, name: string) {
  return (await readManifest(artifactsFolder({ root, name }))).evaluated?.tasks ?? [];
}

/** `plan` works in scratch without a lock, so only its age shows that a folder of its was left behind. */
function mayBePlanning(path: string): boolean {
  const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return basename(path).startsWith('plan-') && Date.now() - touched < DAY_MS;
}
