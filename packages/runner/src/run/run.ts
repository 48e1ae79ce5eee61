import type { Graph, Pipeline } from '@threadwise/pipeline';
import type { Observer } from '../observer.ts';
import type { Programs } from '../programs.ts';

export interface Run {
  pipeline: Pipeline;
  graph: Graph;
  programs: Programs;
  observer: Observer;
}
