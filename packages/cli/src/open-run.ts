import { buildGraph, findWorkspace, loadPipeline, type Observer, type Run } from '@threadwise/pipeline';
import { display } from './display.ts';
import { builtPrograms } from './programs.ts';

export function openRun(name: string, observer: Observer = display, workspace = '.'): Run {
  const pipeline = loadPipeline(findWorkspace(workspace), name);
  return { pipeline, graph: buildGraph(pipeline), programs: builtPrograms(), observer };
}
