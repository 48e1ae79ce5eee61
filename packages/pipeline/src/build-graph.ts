import type { SystemInputs, SystemSettings } from '@threadwise/evaluate';
import { createGraphBuilder, slug, unusedName } from './graph-builder.ts';
import { DATA, type Graph, INGEST, output } from './graph.ts';
import type { Pipeline } from './load-pipeline.ts';
import { addSystem } from './system-tasks.ts';
import { resolveSystems, seedList, type System } from './systems.ts';

/** Reads no data and downloads nothing, so Nx can call it for every pipeline on every command. */
export function buildGraph(pipeline: Pipeline): Graph {
  const graph = createGraphBuilder();
  const systems = resolveSystems(pipeline);
  graph.add({ type: 'source', kind: 'data', id: DATA, stage: 'ingest', after: [], data: pipeline.data });
  // The settings and inputs of ingest depend on what the data source finds; see `bind`.
  const unbound = { settings: {}, inputs: {}, folder: INGEST };
  graph.add({ type: 'task', kind: 'ingest', id: INGEST, stage: 'ingest', after: [DATA], ...unbound });
  const required = systems.flatMap((system) =>
    system.model === 'encoder' && !system.optional ? [{ system: system.name, input: system.input }] : [],
  );
  const check = graph.add({ type: 'check', id: 'check', stage: 'featurise', after: [INGEST], required });

  const rows: { settings: SystemSettings; inputs: SystemInputs }[] = [];
  const runs: Graph['runs'] = [];
  const places = new Set<string>();
  for (const system of systems) {
    for (const { settings, seeds } of pointsOf(pipeline, system)) {
      const place = unusedName(slug(settings.name), places);
      places.add(place);
      const added = addSystem(graph, system, { place, trainShare: settings.trainShare, seeds, check });
      rows.push({ settings, inputs: added.inputs });
      for (const run of added.runs) runs.push({ system: settings.name, ...run });
    }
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
  const { input = null, control = null, encoder = null } = model === 'encoder' ? system : {};
  const shares = curve && model !== 'external' ? curve.shares.filter((share) => share < 1) : [];
  const row = { name, model, input, control, encoder, trainShare: 1, curve: shares.length > 0 ? name : null };
  return [
    { settings: row, seeds: seedList(seeds) },
    ...shares.map((trainShare) => ({
      settings: { ...row, name: `${name} at ${Number((100 * trainShare).toPrecision(12))}%`, trainShare },
      seeds: seedList(curve?.seeds ?? seeds),
    })),
  ];
}
