import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskKind } from './task-kinds.ts';

/** dist/build.json: each task's program, as scripts/build.js made it. */
export interface Programs {
  folder: string;
  version: string;
  tasks: Record<TaskKind, { file: string; digest: string; libraries: Record<string, string> }>;
}

export function readPrograms(folder: string): Programs {
  return { ...(JSON.parse(readFileSync(join(folder, 'build.json'), 'utf8')) as Programs), folder };
}
