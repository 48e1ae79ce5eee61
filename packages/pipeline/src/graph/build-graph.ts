import type { SystemInputs, SystemSettings } from '@threadwise/evaluate';
import { createGraphBuilder, slug, unusedName } from './graph-builder.ts';
import { CHECK, DATA, type Graph, INGEST, output } from './graph.ts';
import type { Pipeline } from '../file/load-pipeline.ts';
import { addCurveCheck, addImports, addSystem } from './system-tasks.ts';
import { resolveSystems, seedList, type System } from '../file/systems.ts';

/** Reads no data and downloads nothing, so Nx can call it for every pipeline on every command. */
export function buildGraph(pipeline: Pipeline): Graph {
  const graph = createGraphBuilder();
  const systems = resolveSystems(pipeline);
  graph.add({ type: 'source', kind: 'data', id: DATA, stage: 'ingest', after: [], data: pipeline.data });
  // The settings and inputs of ingest depend on what the data source finds; see `bind`.
  const unbound = { settings: {}, inputs: {}, folder: INGEST };
  graph.add({ type: 'task', kind: 'ingest', id: INGEST, stage: 'ingest', after: [DATA], ...unbound });

  const places = new Set<string>();
  const points = systems.flatMap((system) =>
    pointsOf(pipeline, system).map(({ settings, seeds }) => {
      const place = unusedName(slug(settings.name), places);
      places.add(place);
      return { system, settings, seeds, place, trainShare: settings.trainShare };
    }),
  );

  // Whatever trains comes after the checks, and they after the imports: Nx goes on with all that a failure spares.
  const imports = points.flatMap(({ system, place }) =>
    system.model === 'external' ? addImports(graph, system.files, place) : [],
  );
  const required = systems.flatMap((system) =>
    system.model === 'encoder' && (!system.optional || system.name === pipeline.significance.baseline)
      ? [{ system: system.name, input: system.input, isBaseline: system.optional }]
      : [],
  );
  graph.add({
    type: 'check',
    kind: 'data',
    id: CHECK,
    stage: 'featurise',
    after: [INGEST, ...imports],
    required,
  });
  const smallest = points.reduce((least, { trainShare }) => Math.min(least, trainShare), 1);
  const check = smallest < 1 ? addCurveCheck(graph, smallest) : CHECK;

  const rows: { settings: SystemSettings; inputs: SystemInputs }[] = [];
  const runs: Graph['runs'] = [];
  for (const { system, settings, ...point } of points) {
    const added = addSystem(graph, system, { ...point, check });
    rows.push({ settings, inputs: added.inputs });
    for (const run of added.runs) runs.push({ system: settings.name, ...run });
  }

  const evaluate = graph.task(
    'evaluate',
    '',
    {
      ...pipeline.significance,
      bestOf: pipeline.bestOf,
      includeText: pipeline.report.messageText,
      systems: rows.map(({ settings }) => settings),
    },
    {
      summary: output(INGEST, 'summary.json'),
      messages: output(INGEST, 'messages.test.parquet'),
      items: output(INGEST, 'items.test.parquet'),
      systems: rows.map(({ inputs }) => inputs),
    },
    { after: [check] },
  );
  graph.task(
    'report',
    '',
    { report: pipeline.report, provenance: { versions: [], digests: [], runs: [] } },
    { results: output(evaluate, 'results.json'), examples: output(evaluate, 'examples.json') },
  );
  return { nodes: graph.ordered(), runs };
}

/** The system's own row, then the smaller points of its learning curve. */
function pointsOf(
  { curve, seeds }: Pipeline,
  system: System,
): { settings: SystemSettings; seeds: number[] }[] {
  const { name, model } = system;
  // `bind` gives the encoder its name for the results, and caps maxTokens.
  const {
    input = null,
    control = null,
    encoder = null,
    maxTokens = null,
    search = null,
  } = model === 'encoder' ? system : {};
  const shares = curve && model !== 'external' ? curve.shares.filter((share) => share < 1) : [];
  const row = {
    name,
    model,
    input,
    control,
    encoder,
    maxTokens,
    search,
    trainShare: 1,
    curve: shares.length > 0 ? name : null,
  };
  return [
    { settings: row, seeds: seedList(seeds) },
    ...shares.map((trainShare) => ({
      settings: { ...row, name: `${name} at ${Number((100 * trainShare).toPrecision(12))}%`, trainShare },
      seeds: seedList(curve?.seeds ?? seeds),
    })),
  ];
}
