import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  buildGraph,
  fineTunes,
  type Graph,
  type GraphNode,
  loadPipeline,
  mayBeGlob,
  STAGES,
  upToStage,
} from '@threadwise/pipeline';
import { digestJson } from '@threadwise/store';
import type { ProjectConfiguration, TargetConfiguration } from 'nx/src/config/workspace-json-project-json';
import { programOf, type Programs } from '../programs.ts';
import { encodeName, receiptPath } from './receipt-path.ts';

type Projects = Record<string, Omit<ProjectConfiguration, 'root'>>;

/**
 * The Nx projects of one pipeline file: its targets on the project "pipeline", and a project for each node. Nx
 * hashes a project's whole configuration into each of its tasks, so tasks that shared one would rerun together.
 */
export function nxProjects(root: string, name: string, programs: Programs): Projects {
  const graph = graphForNx(root, name);
  const word = encodeName(name);
  const program = JSON.stringify(relative(root, join(programs.folder, 'nx-task.js')));
  // A shell may stand between Nx and the command, and names Nx as its parent.
  const command = (args: string) => ({
    command: `node ${program} ${word} ${args} $PPID`,
    forwardAllArgs: false,
  });
  const byId = new Map(graph.nodes.map((node) => [node.id, node]));
  const dependsOn = (ids: string[]) =>
    ids.map((id) => ({ projects: [`${word}/${id}`], target: targetName(byId.get(id)!) }));

  const projects: Projects = {};
  for (const node of graph.nodes) {
    const task = node.type === 'task' ? node : undefined;
    const target: TargetConfiguration = {
      executor: 'nx:run-commands',
      // Nx cannot see settings or code, so their digest goes into the configuration that it hashes.
      options: {
        ...command(`node ${node.id}`),
        env: { THREADWISE_NODE: digestJson([node, task && programOf(programs, task).digest]) },
      },
      dependsOn: dependsOn(node.after),
      cache: task !== undefined,
      inputs: [{ dependentTasksOutputFiles: '**/*.json' }, { externalDependencies: [] }],
      outputs: [`{workspaceRoot}/${receiptPath(name, node.id)}`],
    };
    projects[`.threadwise/projects/${word}/${node.id}`] = {
      name: `${word}/${node.id}`,
      targets: { [targetName(node)]: target },
    };
  }

  const targets: Record<string, TargetConfiguration> = {};
  for (const stage of STAGES) {
    const nodes = upToStage(graph, stage);
    const inner = new Set(nodes.flatMap(({ after }) => after));
    targets[`${name}:${stage}`] = {
      executor: 'nx:run-commands',
      options: command(`stage ${stage}`),
      dependsOn: dependsOn(nodes.map(({ id }) => id).filter((id) => !inner.has(id))),
      // Never cached: it checks the whole graph against the store, so a wrong hit of Nx's cannot reach the results.
      cache: false,
      metadata: { description: `Run pipelines/${name}.yaml up to ${stage}` },
    };
  }
  return {
    ...projects,
    pipelines: { name: 'pipeline', targets: { ...targets, [name]: targets[`${name}:report`]! } },
  };
}

/**
 * A pipeline with a bad file or no data gets no tasks. Its own targets then fail at once, and say why. On Slurm,
 * tasks from training on are left to those targets too: one process then drives all jobs, whatever --parallel is.
 */
function graphForNx(root: string, name: string): Graph {
  try {
    const pipeline = loadPipeline(root, name);
    if (existsSync(pipeline.data.path) || mayBeGlob(pipeline.data.path)) {
      const graph = buildGraph(pipeline);
      return pipeline.executor === 'slurm' ? { ...graph, nodes: upToStage(graph, 'featurise') } : graph;
    }
  } catch {
    // The target loads the file again, and reports the error.
  }
  return { nodes: [], trained: [] };
}

/** Nx shows a dependency's output live if its target is called "start", and otherwise gives it one line. */
function targetName(node: GraphNode): 'start' | 'make' {
  return node.type === 'check' || node.kind === 'encoder' || (node.type === 'task' && fineTunes(node))
    ? 'start'
    : 'make';
}
