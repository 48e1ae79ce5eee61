import type { RemoteSettings } from '@threadwise/contracts';
import { EVALUATE, type GraphNode, isCheap, isFineTuned, modelOf } from '@threadwise/pipeline';
import { fetchRecord, findRecord, isArchive, isWeights, openArchive, openRemote } from '@threadwise/store';
import { artifactsFolder, readManifest } from '../run/manifest.ts';
import { claim, lostInputs, obtain, restore } from '../run/obtain.ts';
import { runPipeline } from '../run/run-pipeline.ts';
import type { Run } from '../run/run.ts';
import { trace } from '../run/walk.ts';
import { hasPrivateWeights, isShared } from './shared-outputs.ts';
import { take, takeOutputs, takeRecord } from './take.ts';

export interface Pulled {
  /** "made": a task that was run here. "missing": left for the next run. */
  tasks: { id: string; state: 'taken' | 'there' | 'made' | 'missing' }[];
}

/**
 * Fills the store with what `source` has for the pipeline. It fine-tunes nothing, but runs the cheap tasks whose
 * outputs give the keys of the rest. Weights come if asked for, or if a task that is left to run reads them.
 * Those that are asked for, and that stay at home since they hold a vocabulary, are fitted here.
 */
export async function pull(given: Run, source: RemoteSettings, { weights = false }): Promise<Pulled> {
  const run = { ...given, pipeline: { ...given.pipeline, remote: undefined } };
  const { name, store } = run.pipeline;
  const origin = await (isArchive(source.url) ? openArchive(source.url) : openRemote(source));
  // Asked even if the store lacks nothing, so that a mistyped place is not reported as pulled.
  await fetchRecord(origin, '0'.repeat(64));
  const warnings = new Set<string>();
  const unavailable = new Set<string>();
  /** False if the store has the result, and still lacks its weights. */
  const takeWeights = async (key: string) => {
    const record = await findRecord(store, key);
    if (!record?.outputs.some((output) => isWeights(output.name))) return true;
    const taken = !unavailable.has(key) && (await takeOutputs(run, origin, record, record.outputs));
    if (!taken) unavailable.add(key);
    if (weights && !taken && isFineTuned(modelOf(record.ingredients))) {
      warnings.add(
        `${source.url} has no whole copy of fine-tuned weights of ${name}. Ask for a push with --force, and without --no-weights.`,
      );
    }
    return taken;
  };

  let lacksWeights = false as boolean;
  const states = new Map<string, Pulled['tasks'][number]['state']>();
  const { unknown } = await trace(run, run.graph.nodes, async ({ node, job, key }, outcomes) => {
    await claim(run.pipeline, node, key);
    if (await findRecord(store, key)) states.set(node.id, 'there');
    else if (await take(run, origin, job)) {
      states.set(node.id, 'taken');
      run.observer.log(node.id, 'taken');
    } else if (isCheap(node)) {
      await obtain(run, node, job);
      states.set(node.id, 'made');
    } else {
      states.set(node.id, 'missing');
      for (const id of await lostInputs(store, node, outcomes)) await takeWeights(outcomes.get(id)!.key!);
    }
    if (!weights || (await takeWeights(key))) return findRecord(store, key);
    if (!hasPrivateWeights(node)) {
      lacksWeights = true;
      return findRecord(store, key);
    }
    const made = await restore(run, node.id, outcomes);
    states.set(node.id, 'made');
    if (made.key !== key) {
      warnings.add(
        `Sentence vectors round differently here, so the results that read them must be made again. Run \`threadwise run ${name}\`.`,
      );
    }
    return findRecord(store, made.key!);
  });
  // `predict` and `export` use the last evaluated run, which may be from before an edit or an upgrade.
  const { evaluated } = await readManifest(artifactsFolder(run.pipeline));
  for (const { key } of evaluated?.tasks ?? []) {
    const lost = !(await findRecord(store, key)) && (await fetchRecord(origin, key));
    if (lost && isShared(lost.ingredients.kind)) await takeRecord(run, origin, lost);
    if (weights) await takeWeights(key);
  }
  // What is left takes seconds, and tells `predict` which model is the best.
  const isLeft = ({ id, stage }: GraphNode) =>
    stage === 'train' && (states.get(id) === 'missing' || unknown.includes(id));
  if (weights && !lacksWeights && !run.graph.nodes.some((node) => isLeft(node) && isShared(node.kind))) {
    const { tasks } = await runPipeline(
      { ...run, pipeline: { ...run.pipeline, idleOn: {}, mlflow: undefined } },
      'report',
    );
    for (const { id, state } of tasks) if (state === 'ran') states.set(id, 'made');
  }

  const last = (await readManifest(artifactsFolder(run.pipeline))).evaluated?.tasks.find(
    ({ id }) => id === EVALUATE,
  );
  if (weights && last && !(await findRecord(store, last.key))) {
    warnings.add(
      `The last run's results could not be restored, so \`predict\` needs a run first. Only \`push --text\` sends them, and otherwise they are made again only from the data and settings of that run.`,
    );
  }
  if (![...states.values()].includes('taken') && [...states.values()].includes('missing')) {
    warnings.add(
      `${source.url} has no result for the tasks that are left to run. It may have been pushed with other data or settings, or by another version.`,
    );
  }
  for (const warning of warnings) run.observer.warn(warning);
  const listed = run.graph.nodes.filter(
    ({ id, kind }) => isShared(kind) && (states.has(id) || unknown.includes(id)),
  );
  return { tasks: listed.map(({ id }) => ({ id, state: states.get(id) ?? 'missing' })) };
}
