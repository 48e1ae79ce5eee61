import { type Programs, readPrograms } from '@threadwise/runner';

/** The build puts every bundle, and so this code, in the folder that holds build.json. */
export function builtPrograms(): Programs {
  return readPrograms(import.meta.dirname);
}
