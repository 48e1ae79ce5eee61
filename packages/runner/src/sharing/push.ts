import { mkdir } from 'node:fs/promises';
import { type RemoteSettings, UserError } from '@threadwise/contracts';
import {
  hasBlob,
  isArchive,
  isBucket,
  isWeights,
  openRemote,
  type Output,
  type Parcel,
  send,
  writeArchive,
} from '@threadwise/store';
import pLimit from 'p-limit';
import type { Run } from '../run/run.ts';
import { storedModels } from '../run/stored-models.ts';
import { trace } from '../run/walk.ts';
import { isShared, outputsToShare } from './shared-outputs.ts';

const TASKS_AT_ONCE = 8;

const hasWeights = (outputs: Output[]) => outputs.some(({ name }) => name === 'model.safetensors');

export interface PushOptions {
  /** Also the outputs that hold message text. */
  text?: boolean;
  weights: boolean;
  force?: boolean;
}

export interface Pushed {
  /** "differs": the remote holds a result with other bytes. "private": it holds text. "missing": not yet computed. */
  tasks: { id: string; state: 'sent' | 'there' | 'differs' | 'private' | 'missing' }[];
  bytes: number;
  /** The runs whose trained weights stay here, and why. */
  leftBehind: { id: string; reason: 'asked' | 'private' | 'lost' | 'outdated' }[];
}

/** Sends the results that the store has for the pipeline as it is now. It runs no task. */
export async function push(run: Run, target: RemoteSettings, options: PushOptions): Promise<Pushed> {
  const { store, name } = run.pipeline;
  const { tasks, unknown } = await trace(run, run.graph.nodes);
  const states = new Map<string, Pushed['tasks'][number]['state']>();
  const parcels = new Map<string, Parcel & { id: string }>();
  // The models that `predict` uses may be from before an edit or an upgrade.
  const { models = [] } = (await storedModels(run.pipeline).catch(() => undefined)) ?? {};
  const leftBehind: Pushed['leftBehind'] = models
    .flatMap(({ runs }) => runs)
    .flatMap(({ id, key }) => (tasks.some((task) => task.key === key) ? [] : { id, reason: 'outdated' }));
  for (const { node, key, record } of tasks) {
    const allowed = record && outputsToShare(node, record, options.text ?? false);
    states.set(key, record ? 'private' : 'missing');
    if (!allowed) continue;
    const outputs = [];
    for (const output of allowed)
      if (!isWeights(output.name) || (options.weights && (await hasBlob(store, output.digest))))
        outputs.push(output);
    if (hasWeights(record.outputs) && !hasWeights(outputs))
      leftBehind.push({
        id: node.id,
        reason: !hasWeights(allowed) ? 'private' : options.weights ? 'lost' : 'asked',
      });
    // A log is free text, and may name paths or quote data.
    parcels.set(key, { id: node.id, record: { ...record, log: [] }, outputs });
  }
  if (parcels.size === 0) {
    throw new UserError(
      `The store has nothing to share for ${name}, as its data and settings are now. Run the pipeline first.`,
    );
  }

  let bytes = 0;
  if (isArchive(target.url)) {
    bytes = await writeArchive(target.url, store, [...parcels.values()], options.force ?? false);
    for (const key of parcels.keys()) states.set(key, 'sent');
  } else {
    if (!isBucket(target.url)) await makeFolder(target.url);
    const remote = await openRemote(target);
    const limit = pLimit(TASKS_AT_ONCE);
    await limit
      .map(parcels, async ([key, parcel]) => {
        const sent = await send(remote, store, parcel, options.force ?? false);
        if (sent.state === 'sent') run.observer.log(parcel.id, 'sent');
        states.set(key, sent.state);
        bytes += sent.bytes;
      })
      .finally(() => limit.clearQueue());
  }
  const known = new Map(tasks.map(({ node, key }) => [node.id, states.get(key)!]));
  const listed = run.graph.nodes.filter(
    ({ id, kind }) => isShared(kind) && (known.has(id) || unknown.includes(id)),
  );
  return { tasks: listed.map(({ id }) => ({ id, state: known.get(id) ?? 'missing' })), bytes, leftBehind };
}

/** Not its parents: if they are missing, a share is not mounted, and the results would stay on this machine. */
async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder).catch((error: unknown) => {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT')
      throw new UserError(`The folder that should hold ${folder} does not exist. Mount or make it.`);
    if (code !== 'EEXIST') throw error;
  });
}
