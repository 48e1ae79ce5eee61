import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { filesOf, mapFiles } from '@threadwise/lists';
import { type GraphNode, isCheap, parseOutput, type Pipeline, type TaskNode } from '@threadwise/pipeline';
import { findRecord, hasBlob, isWeights, readRecord, taskKey, type TaskRecord } from '@threadwise/store';
import { someOf } from '@threadwise/texts';
import { assign } from '../machine/assignment.ts';
import { makeTask } from '../machine/make-task.ts';
import type { Job } from '../run/bind.ts';
import { artifactsFolder, readManifest } from '../run/manifest.ts';
import { fileOf, type Outcome, type Outcomes, storedOutcome } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { type Step, walk } from '../run/walk.ts';
import { askRemote } from '../sharing/run-remote.ts';
import { offeredRecord, take } from '../sharing/take.ts';
import { describeChanges } from './reasons.ts';

export interface Finding {
  node: TaskNode;
  state: 'cached' | 'run' | 'waits';
  reason: string;
  /** Of a cached task, and of one that was made to look ahead. */
  record?: TaskRecord;
  /** An earlier task has the same key, so this one will cost nothing. */
  isRepeat?: true;
}

export interface Survey {
  /** One for each task that the data does not rule out. */
  findings: Finding[];
  /** Of the nodes whose files are known. */
  outcomes: Outcomes;
}

/**
 * Walks the nodes as a run would. Cheap tasks that the store lacks are made by `ahead`, a run with a store of its
 * own, since only their bytes tell how far an edit reaches.
 */
export async function survey(run: Run, ahead: Run, nodes: GraphNode[], last: LastRun): Promise<Survey> {
  const findings = new Map<string, Finding>();
  const firstWithKey = new Map<string, string>();

  /** Weights and sentence vectors that `finding` reads, and the store lacks, have to be made again first. */
  async function noteLostInputs(finding: Finding, outcomes: Outcomes): Promise<void> {
    const { node } = finding;
    for (const reference of filesOf(node.inputs)) {
      const { id, file } = parseOutput(reference);
      if (!isWeights(file) || (await hasBlob(run.pipeline.store, fileOf(outcomes, reference).digest)))
        continue;
      const maker = findings.get(id)!;
      const what = maker.node.kind === 'embed' ? 'vectors' : 'weights';
      if (run.pipeline.remote) {
        finding.reason += `; its ${what} come from the remote, or are made again`;
        continue;
      }
      findings.set(node.id, waiting(node, [id]));
      if (maker.state !== 'cached') continue;
      Object.assign(maker, { state: 'run', reason: `its ${what} are lost, and ${node.id} needs them` });
      await noteLostInputs(maker, outcomes);
    }
  }

  async function task({ node, job, key }: Step, outcomes: Outcomes): Promise<Outcome | undefined> {
    const found = await find(run, ahead, node, job);
    if (found) {
      findings.set(node.id, { node, state: 'cached', reason: found.reason, record: found.record });
      return storedOutcome(found.store, found.record, 'cached');
    }
    const same = firstWithKey.get(key);
    if (same !== undefined && !isCheap(node)) {
      findings.set(node.id, { node, state: 'waits', reason: `is the same as ${same}`, isRepeat: true });
      return undefined;
    }
    firstWithKey.set(key, node.id);
    const finding: Finding = { node, state: 'run', reason: whyRun(run, node, job, key, last) };
    findings.set(node.id, finding);
    const { checkpoint } = assign(run, node, job);
    if (checkpoint && existsSync(checkpoint.file)) finding.reason += '; it goes on from a checkpoint';
    if (isCheap(node)) finding.record = (await makeTask(ahead, node, job)).record;
    else await noteLostInputs(finding, outcomes);
    return finding.record && storedOutcome(ahead.pipeline.store, finding.record, 'ran');
  }

  const outcomes = await walk(run, nodes, {
    task,
    waits: (node, open) => findings.set(node.id, waiting(node, open)),
  });
  return { findings: [...findings.values()], outcomes };
}

function waiting(node: TaskNode, open: string[]): Finding {
  return { node, state: 'waits', reason: `needs the output of ${someOf(open)}` };
}

/** Of a remote's results, only those that looking ahead reads are downloaded. */
async function find(run: Run, ahead: Run, node: TaskNode, job: Job) {
  const { store } = run.pipeline;
  const stored = await findRecord(store, taskKey(job.ingredients));
  if (stored) return { record: stored, store, reason: 'in the store' };
  const offered = await askRemote(run, (origin) => offeredRecord(origin, job));
  if (!offered) return undefined;
  const isRead = isCheap(node) || node.kind === 'trial';
  if (isRead && !(await askRemote(run, (origin) => take(ahead, origin, job)))) return undefined;
  // Its facts tell of another machine.
  return { record: { ...offered, facts: {} }, store: ahead.pipeline.store, reason: 'on the remote' };
}

function whyRun({ pipeline }: Run, node: TaskNode, job: Job, key: string, last: LastRun): string {
  const before = last.get(node.id);
  if (!before) return last.size > 0 ? 'the last run had no such task' : 'not in the store';
  if (before.key === key) return 'unchanged, but its result is no longer in the store';
  if (!before.record) return 'changed since the last run, whose result is no longer in the store';
  const names =
    node.kind === 'ingest' ? mapFiles(job.inputs, (path) => relative(pipeline.root, path)) : node.inputs;
  return describeChanges(before.record.ingredients, job.ingredients, names);
}

/** By the id of the task. `record` is absent where the store no longer has it. */
export type LastRun = ReadonlyMap<string, { key: string; record: TaskRecord | undefined }>;

/** The tasks of the pipeline's last finished run, which its manifest lists. */
export async function readLastRun(pipeline: Pipeline): Promise<LastRun> {
  const { tasks } = await readManifest(artifactsFolder(pipeline));
  const last = new Map<string, { key: string; record: TaskRecord | undefined }>();
  for (const { id, key } of tasks) last.set(id, { key, record: await readRecord(pipeline.store, key) });
  return last;
}
