import { buildGraph, findWorkspace, loadPipeline } from '@threadwise/pipeline';
import type { Observer, Run } from '@threadwise/runner';
import { columnLines } from './column-lines.ts';
import { display } from './display.ts';
import { builtPrograms } from './programs.ts';

const terminal: Observer = { ...display, ingested: (summary) => columnLines(summary).forEach(display.print) };

export function openRun(name: string, observer = terminal, workspace = '.'): Run {
  const pipeline = loadPipeline(findWorkspace(workspace), name);
  return { pipeline, graph: buildGraph(pipeline), programs: builtPrograms(), observer };
}
