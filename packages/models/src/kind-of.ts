import type { ModelName } from '@threadwise/contracts';
import * as KINDS from './kinds/index.ts';
import type { ModelKind } from './model-kind.ts';

/** For a program that may meet any kind. A task's program holds its own alone, so that no other's code is in its key. */
export function kindNamed(name: ModelName): ModelKind {
  return KINDS[name];
}
