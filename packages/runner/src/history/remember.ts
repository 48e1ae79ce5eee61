import { hash } from 'node:crypto';
import { relative, sep } from 'node:path';
import {
  executionKeys,
  type RememberedPart,
  type RememberedRun,
  type Results,
  sharingKeys,
  SPLITS,
} from '@threadwise/contracts';
import {
  type EvaluateInputs,
  type EvaluateSettings,
  readScoredPart,
  type SubsetInputs,
} from '@threadwise/evaluate';
import { inTurn } from '@threadwise/lists';
import { EVALUATE, modelOf, type Pipeline, REPORT, type TaskNode } from '@threadwise/pipeline';
import { programOf } from '../programs.ts';
import { bind } from '../run/bind.ts';
import { type Outcomes, readForest } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { findAdvised } from './advised.ts';
import { lastRun, runFiles, writeRun } from './run-files.ts';

/** Keys that say where tasks run, and where results go. They may name hosts and accounts. */
const NOT_OF_RESULTS = [
  'name',
  'root',
  'idleOn',
  'extends',
  'store',
  'device',
  'report',
  ...Object.keys({ ...executionKeys, ...sharingKeys }),
];

/** Of a run that has reached its results. Unless they are new, it is the last run again. */
export async function rememberRun(
  run: Run,
  outcomes: Outcomes,
  results: Results,
): Promise<{ number: number; isNew: boolean; hasEarlier?: boolean }> {
  const { pipeline, graph, programs } = run;
  const key = outcomes.get(EVALUATE)!.key!;
  const file = runFiles(pipeline).at(-1);
  if (file && key.startsWith(file.key)) return { number: file.number, isNew: false };

  const last = await lastRun(pipeline);
  const job = (await bind(graph.nodes.find(({ id }) => id === EVALUATE) as TaskNode, outcomes, run))!;
  const inputs = job.inputs as EvaluateInputs | SubsetInputs;
  const parts = await inTurn('subsets' in inputs ? inputs.subsets : [inputs], async (files, i) => {
    const { name, inMean = true } = pipeline.subsets?.[i] ?? {};
    const scored = await readScoredPart(job.ingredients.settings as EvaluateSettings, files);
    const items = await describeItems(outcomes, name, scored.labels);
    return {
      subset: name ?? null,
      inMean,
      ...scored,
      items,
      ...(await findAdvised(pipeline, last, outcomes, name)),
    };
  });

  const number = (file?.number ?? 0) + 1;
  await writeRun(pipeline, number, key, {
    time: new Date().toISOString(),
    version: programs.version,
    settings: settingsOf(pipeline),
    code: Object.fromEntries(
      graph.nodes.flatMap((node) =>
        node.type === 'task' && node.id !== REPORT
          ? [[[node.kind, modelOf(node)].join(' ').trim(), programOf(programs, node).digest]]
          : [],
      ),
    ),
    metric: results.metric,
    headline: results.verdict.headline,
    parts,
  });
  return { number, isNew: true, hasEarlier: last !== undefined };
}

/** Paths are as from the workspace, which may move. */
export function settingsOf(pipeline: Pipeline): RememberedRun['settings'] {
  const settings = Object.entries(pipeline).filter(([key]) => !NOT_OF_RESULTS.includes(key));
  const inWorkspace = (_: string, value: unknown) =>
    typeof value === 'string' && value.startsWith(pipeline.root + sep)
      ? relative(pipeline.root, value)
      : value;
  return JSON.parse(JSON.stringify(Object.fromEntries(settings), inWorkspace)) as RememberedRun['settings'];
}

async function describeItems(outcomes: Outcomes, subset: string | undefined, labels: string[]) {
  const numbers = new Map(labels.map((label, number) => [label, number]));
  const items: RememberedPart['items'] = { id: [], split: [], label: [], chain: [] };
  for (const split of SPLITS) {
    const forest = await readForest(outcomes, split, subset);
    const chains = new Map<string | null, number>();
    for (const { id, parent, text, localId, minutes, meta } of forest.messages)
      chains.set(
        id,
        hash(
          'sha256',
          JSON.stringify([chains.get(parent), text, localId, minutes, meta]),
          'buffer',
        ).readUInt32BE(),
      );
    for (const { id, message, label } of forest.items) {
      items.id.push(id);
      items.split.push(split);
      items.label.push(numbers.get(label)!);
      items.chain.push(chains.get(message)!);
    }
  }
  return items;
}
