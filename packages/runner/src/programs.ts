import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelOf, TASK_KINDS, type TaskNode } from '@threadwise/pipeline';

interface Program {
  file: string;
  digest: string;
  libraries: Record<string, string>;
}

/** dist/build.json: each task's program, as scripts/build.js made it. */
export interface Programs {
  folder: string;
  version: string;
  /** By the name of the task's function, with "-<model>" if it takes a kind of model. */
  tasks: Record<string, Program>;
}

export function readPrograms(folder: string): Programs {
  return { ...(JSON.parse(readFileSync(join(folder, 'build.json'), 'utf8')) as Programs), folder };
}

export function programOf({ tasks }: Programs, node: TaskNode): Program {
  return tasks[[TASK_KINDS[node.kind].run[1], modelOf(node) ?? []].flat().join('-')]!;
}
