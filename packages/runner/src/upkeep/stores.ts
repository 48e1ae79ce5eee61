import { existsSync, realpathSync } from 'node:fs';
import { isUserError, pipelineFileSchema } from '@threadwise/contracts';
import { absolutePath, loadPipeline, type Pipeline, pipelineNames } from '@threadwise/pipeline';

export interface Stores {
  /** The default store, and each that a pipeline names, with its pipelines. Those not yet made are left out. */
  stores: Map<string, Pipeline[]>;
  /** The pipelines whose files are wrong, and so whose stores are unknown. */
  broken: string[];
}

export function storesOf(root: string): Stores {
  const stores = new Map<string, Pipeline[]>();
  const broken: string[] = [];
  const add = (store: string, pipelines: Pipeline[]) => {
    if (!existsSync(store)) return;
    // One store may go by two paths, and each must know the other's pipelines.
    const real = realpathSync(store);
    stores.set(real, [...(stores.get(real) ?? []), ...pipelines]);
  };
  add(absolutePath(root, pipelineFileSchema.shape.store.parse(undefined)), []);
  for (const name of pipelineNames(root)) {
    try {
      const pipeline = loadPipeline(root, name);
      add(pipeline.store, [pipeline]);
    } catch (error) {
      if (!isUserError(error)) throw error;
      broken.push(name);
    }
  }
  return { stores, broken };
}
