import { type Programs, readPrograms } from '@threadwise/pipeline';

/** The build puts every bundle, and so this code, in the folder that holds build.json. */
export function builtPrograms(): Programs {
  return readPrograms(import.meta.dirname);
}
