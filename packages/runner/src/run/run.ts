import type { DataSummary, Progress } from '@threadwise/contracts';
import type { Graph, Pipeline } from '@threadwise/pipeline';
import type { Programs } from '../programs.ts';

export interface Run {
  pipeline: Pipeline;
  graph: Graph;
  programs: Programs;
  observer: Observer;
}

/** How a run tells the user what it is doing. `id` is a node of the graph. */
export interface Observer {
  /** A task was not in the store, and now runs. */
  started: (id: string) => void;
  /** It is done, has failed or was stopped. */
  ended?: (id: string) => void;
  /** The data was read, or was found in the store. */
  ingested?: (summary: DataSummary) => void;
  progress: (id: string, progress: Progress) => void;
  log: (id: string, message: string) => void;
  warn: (message: string) => void;
}
