import type { Provenance } from '@threadwise/contracts';
import { compareText, mapFiles } from '@threadwise/lists';
import type { Graph, Source } from '@threadwise/pipeline';
import { digestJson } from '@threadwise/store';
import { programOf, type Programs } from '../programs.ts';
import { identifyEncoders } from './encoders.ts';
import type { Outcome, Outcomes } from './outcome.ts';

export function provenanceOf(graph: Graph, outcomes: Outcomes, programs: Programs): Provenance {
  const libraries = new Map(
    graph.nodes.flatMap((node) =>
      node.type === 'task' ? Object.entries(programOf(programs, node).libraries) : [],
    ),
  );
  const encoders = [...new Set(identifyEncoders(graph, outcomes).values())];
  return {
    versions: [
      { name: 'threadwise', version: programs.version },
      ...[...libraries].sort(([a], [b]) => compareText(a, b)).map(([name, version]) => ({ name, version })),
      ...encoders.flatMap(({ name, commit }) => (commit ? { name, version: commit } : [])),
    ],
    digests: [
      ...graph.nodes.flatMap((node) =>
        node.type === 'source' && node.kind !== 'encoder' ? digestOf(node, outcomes.get(node.id)!) : [],
      ),
      ...encoders.flatMap(({ name, files }) =>
        Object.entries(files).map(([part, { digest }]) => ({ name: `${part} of ${name}`, digest })),
      ),
    ],
    runs: graph.trained.flatMap(({ system, runs }) =>
      runs.flatMap(({ seed, task }) => {
        const { state, facts } = outcomes.get(task)!;
        return state === 'skipped' ? [] : [{ system, seed, device: String(facts?.device ?? 'cpu') }];
      }),
    ),
  };
}

function digestOf(source: Source, { files, data }: Outcome): Provenance['digests'][number] {
  const all = Object.values(files);
  const name = source.id.replace(/^file\//, 'predictions of ');
  // A single file keeps the digest that sha256sum prints.
  if (all.length === 1) return { name, digest: all[0]!.digest };
  const digest = digestJson(mapFiles(data!.inputs, (path) => files[path]!.digest));
  return { name: `${name} (${all.length} files)`, digest };
}
