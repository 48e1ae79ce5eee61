import { inputNeeds, MODELS, type Protocol, SHUFFLED } from '@threadwise/contracts';
import type { SystemInputs } from '@threadwise/evaluate';
import type { Pipeline } from '../file/load-pipeline.ts';
import { isTrained, keepsEncoderFrozen, resolveSystems, type System } from '../file/systems.ts';
import { addCombination, type Fitted } from './combine-tasks.ts';
import { addCrossValidation } from './cross-validation-tasks.ts';
import { addCurveCheck, addEncoderSource, addImports } from './data-files.ts';
import { createGraphBuilder, type GraphBuilder } from './graph-builder.ts';
import { CHECK, type Check, dataOf, type Graph, type GraphNode, output, type Trained } from './graph.ts';
import { addHoldout } from './holdout-tasks.ts';
import { type AddProtocol, modelFilesOf } from './model-tasks.ts';
import { type Row, rowsOf } from './rows.ts';

const PROTOCOL_TASKS = { holdout: addHoldout, 'cross-validation': addCrossValidation } satisfies Record<
  Protocol,
  AddProtocol
>;

/** Reads no data and downloads nothing, so Nx can call it for every pipeline on every command. */
export function buildGraph(pipeline: Pipeline): Graph {
  const { subsets } = pipeline;
  const graph = createGraphBuilder();
  const systems = resolveSystems(pipeline);
  const rows = rowsOf(pipeline, systems);
  const parts = subsets?.map(({ name }) => graph.within(name)) ?? [graph];
  for (const part of parts) addIngest(part, pipeline);

  // Whatever trains comes after the checks, and they after the imports: Nx goes on with all that a failure spares.
  const imports = parts.flatMap((part) =>
    rows.flatMap(({ system, place }) =>
      system.model === 'external' ? addImports(part, system.files, place) : [],
    ),
  );
  addCheck(graph, pipeline, systems, [...parts.map(({ ingest }) => ingest), ...imports]);
  const smallest = rows.reduce((least, { settings }) => Math.min(least, settings.trainShare), 1);
  const checks = parts.map((part) => (smallest < 1 ? addCurveCheck(part, smallest) : CHECK));

  const trained: Trained[] = [];
  const scored = parts.map((part, i) => ({
    summary: output(part.ingest, 'summary.json'),
    messages: output(part.ingest, 'messages.test.parquet'),
    items: output(part.ingest, 'items.test.parquet'),
    sightings: output(part.ingest, 'seen.test.parquet'),
    systems: addRows(part, rows, checks[i]!, pipeline, trained),
  }));

  const evaluate = graph.task(
    'evaluate',
    '',
    {
      ...pipeline.significance,
      bestOf: pipeline.bestOf,
      includeText: pipeline.report.messageText,
      operatingPoints: pipeline.operatingPoints,
      systems: rows.map(({ settings }) => settings),
      ...(subsets && { subsets }),
    },
    subsets ? { subsets: scored } : scored[0]!,
    { after: checks },
  );
  graph.task(
    'report',
    '',
    { report: pipeline.report, provenance: { versions: [], digests: [], runs: [] } },
    { results: output(evaluate, 'results.json'), examples: output(evaluate, 'examples.json') },
  );
  return { nodes: afterLateChecks(graph.ordered()), trained };
}

/** Gives what `evaluate` reads of each row, and adds those that can predict to `trained`. */
function addRows(
  graph: GraphBuilder,
  rows: Row[],
  check: string,
  pipeline: Pipeline,
  trained: Trained[],
): SystemInputs[] {
  const fitted = new Map<string, Fitted>();
  for (const {
    system,
    settings: { name, trainShare },
    place,
    seeds,
  } of rows) {
    if (isTrained(system))
      fitted.set(
        name,
        PROTOCOL_TASKS[system.protocol](graph, system, { place, trainShare, check, seeds }, pipeline),
      );
  }
  return rows.map(({ system, settings: { name, members }, place, seeds }) => {
    if (system.model === 'external') {
      const tasks = addImports(graph, system.files, place);
      return { trials: [], runs: tasks.map((id) => ({ predictions: output(id, 'predictions.parquet') })) };
    }
    const { inputs, runs } =
      fitted.get(name) ??
      addCombination(
        graph,
        members!.map((member) => fitted.get(member)!),
        { place, seeds },
      );
    const rendering = isTrained(system) ? system.rendering : null;
    trained.push({
      system: name,
      subset: graph.subset ?? null,
      kind: system.model,
      members,
      operatingTargets: pipeline.operatingPoints,
      rendering: rendering && {
        input: rendering.input,
        maxTokens: rendering.maxTokens,
        truncation: rendering.truncation,
      },
      encoder: rendering && addEncoderSource(graph, rendering.encoder, check).id,
      frozen: isTrained(system) && keepsEncoderFrozen(system),
      runs: runs.map(({ seed, task }) => ({ seed, task })),
    });
    return system.model === 'structure' ? { ...inputs, effects: modelFilesOf(runs[0]!.task).model } : inputs;
  });
}

/** Folds and files of vectors can be refused too, so every system's first fit waits for them. */
function afterLateChecks(nodes: GraphNode[]): GraphNode[] {
  const checks = nodes.flatMap(({ id, kind }) => (kind === 'pool' || kind === 'import-vectors' ? id : []));
  const training = new Set(nodes.flatMap(({ id, stage }) => (stage === 'train' ? id : [])));
  return nodes.map((node) =>
    training.has(node.id) && !node.after.some((id) => training.has(id))
      ? { ...node, after: [...new Set([...node.after, ...checks])] }
      : node,
  );
}

function addIngest({ add, subset, ingest: id }: GraphBuilder, { data }: Pipeline): void {
  const source = add({
    type: 'source',
    kind: 'data',
    id: dataOf(subset),
    stage: 'ingest',
    after: [],
    data: subset === undefined ? data : { ...data, subset },
  });
  // The settings and inputs of ingest depend on what the data source finds; see `bind`.
  add({
    type: 'task',
    kind: 'ingest',
    id,
    stage: 'ingest',
    after: [source],
    subset,
    settings: {},
    inputs: {},
    folder: id,
  });
}

function addCheck(graph: GraphBuilder, { significance }: Pipeline, systems: System[], after: string[]): void {
  const trained = systems.filter(isTrained);
  const required = trained.flatMap(({ name, model, rendering, control, optional }): Check['required'] => {
    if (optional && name !== significance.baseline) return [];
    const of = { system: name, isBaseline: optional };
    if (MODELS[model].reads === 'structure')
      return [{ ...of, input: null, needs: control ? [SHUFFLED[control]!] : [] }];
    return rendering ? [{ ...of, input: rendering.input, needs: inputNeeds(rendering.input) }] : [];
  });
  const validated = trained.flatMap(({ name, protocol }) => (protocol === 'holdout' ? name : []));
  graph.add({ type: 'check', kind: 'data', id: CHECK, stage: 'featurise', after, required, validated });
}
