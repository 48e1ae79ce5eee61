import { totalmem } from 'node:os';

/** In bytes: the machine's, or a container's limit if there is one. */
export function totalMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}
