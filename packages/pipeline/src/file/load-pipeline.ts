import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  DATA_PATH_KEYS,
  type Labelling,
  type PipelineFile,
  pipelineFileSchema,
  TASKS,
  UserError,
} from '@threadwise/contracts';
import { suggest } from '@threadwise/texts';
import { absolutePath, pipelineNames, pipelinePath } from '../workspace.ts';
import { idleSettings } from './idle-settings.ts';
import { mergeLayers, placeOf, readLayers } from './pipeline-layers.ts';
import { type Problem, schemaProblems } from './schema-problems.ts';
import { systemProblems } from './system-problems.ts';

/** A checked pipeline file, with defaults filled in and paths made absolute. */
export interface Pipeline extends PipelineFile {
  name: string;
  /** The workspace. */
  root: string;
  /** What stops a run on data of each task: the settings that would have no effect. */
  idleOn?: Partial<Record<Labelling['task'], string[]>>;
}

export function loadPipeline(root: string, name: string): Pipeline {
  const names = pipelineNames(root);
  if (!names.includes(name)) {
    const bare = basename(name).replace(/\.ya?ml$/, '');
    const misnamed = join(root, 'pipelines', `${bare}.yml`);
    if (existsSync(misnamed) && !names.includes(bare)) {
      throw new UserError(`${misnamed}: the name of a pipeline file must end in .yaml. Rename it.`);
    }
    const problem =
      bare === name
        ? `There is no ${pipelinePath(root, name)}.`
        : `"${name}" is a path. Give only the name of a pipeline in ${join(root, 'pipelines')}, without .yaml.`;
    throw new UserError(`${problem} ${suggest(bare, names)}`.trim());
  }
  // Its outputs would go to artifacts/ itself, or to the workspace.
  if (/^[. ]*$/.test(name)) {
    throw new UserError(
      `${pipelinePath(root, name)}: "${name}" cannot name a pipeline's folder. Rename the file.`,
    );
  }
  const layers = readLayers(root, pipelinePath(root, name));
  const say = ({ path, message }: Problem) => `${placeOf(layers, path)}: ${message}`;
  const refuse = (problems: Problem[]) => new UserError([...new Set(problems.map(say))].join('\n'));

  const parsed = pipelineFileSchema.safeParse(mergeLayers(layers), { reportInput: true });
  if (!parsed.success) throw refuse(schemaProblems(pipelineFileSchema, parsed.error.issues));
  const file = parsed.data;
  const problems = systemProblems(file);
  if (problems.length > 0) throw refuse(problems);

  const givens = [{}, mergeLayers(layers.slice(1))].flatMap(
    (given) => pipelineFileSchema.safeParse({ ...given, data: file.data }).data ?? [],
  );
  const idleOn = Object.fromEntries(TASKS.map((task) => [task, idleSettings(file, givens, task).map(say)]));

  const absolute = (path: string) => absolutePath(root, path);
  for (const key of DATA_PATH_KEYS)
    if (file.data[key] !== undefined) file.data[key] = absolute(file.data[key]);
  for (const system of file.systems) {
    system.predictions &&= [system.predictions].flat().map(absolute);
    const { vectors } = system;
    if (vectors) system.vectors = { path: absolute(vectors.path), ids: vectors.ids && absolute(vectors.ids) };
  }
  return { ...file, store: absolute(file.store), name, root, idleOn };
}
