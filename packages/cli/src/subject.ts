import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { overruled, pipelineFileSchema, UserError } from '@threadwise/contracts';
import { findWorkspace, loadPipeline, type Pipeline, pipelineNames } from '@threadwise/pipeline';
import { suggest } from '@threadwise/texts';
import { type DataFlags, settingsOfFlags } from './data-flags.ts';

/** What `inspect` and `render` look at: a pipeline, or a data path with a pipeline file's defaults. */
export function findSubject(nameOrPath: string, flags: DataFlags = {}): Pipeline {
  const changes = settingsOfFlags(flags);
  const root = findWorkspace('.');
  const names = pipelineNames(root);
  const name = basename(nameOrPath, '.yaml');
  const path = resolve(nameOrPath);
  const meansPipeline = existsSync(path)
    ? path === resolve(root, 'pipelines', `${name}.yaml`)
    : name === nameOrPath;
  if (meansPipeline && names.includes(name)) {
    const pipeline = loadPipeline(root, name);
    return { ...pipeline, data: overruled(pipeline.data, changes) };
  }
  if (meansPipeline && /^[\w-]*$/.test(name)) {
    throw new UserError(`"${nameOrPath}" is neither a path nor a pipeline. ${suggest(name, names)}`.trim());
  }
  return { ...pipelineFileSchema.parse({ data: { ...changes, path } }), name, root };
}
