export { loadPipeline, type Pipeline } from './file/load-pipeline.ts';
export { schemaProblems } from './file/schema-problems.ts';
export { resolveSystems } from './file/systems.ts';
export { withAudit } from './graph/audit-tasks.ts';
export { buildGraph } from './graph/build-graph.ts';
export {
  CHECK,
  type Check,
  type CurveCheck,
  dataOf,
  EVALUATE,
  type Graph,
  type GraphNode,
  ingestOf,
  ingests,
  output,
  parseOutput,
  REPORT,
  type Source,
  type TaskNode,
  upToStage,
  withAncestors,
  type Trained,
} from './graph/graph.ts';
export {
  type Content,
  fineTunes,
  type InputsOf,
  isCheap,
  isFineTuned,
  isHeavy,
  modelOf,
  type SettingsOf,
  type Stage,
  STAGES,
  TASK_KINDS,
  type TaskKind,
} from './tasks.ts';
export { absolutePath, findWorkspace, mayBeGlob, pipelineNames, pipelinePath } from './workspace.ts';
