import { buildGraph, findWorkspace, loadPipeline, type Run } from '@threadwise/pipeline';
import { display } from './display.ts';
import { builtPrograms } from './programs.ts';

export function openRun(name: string): Run {
  const pipeline = loadPipeline(findWorkspace('.'), name);
  return { pipeline, graph: buildGraph(pipeline), programs: builtPrograms(), observer: display };
}
