import { join } from 'node:path';
import { POOL_PARTS, type PoolPart, type Task, UserError } from '@threadwise/contracts';
import { quoteAll, readVectorsById, type VectorFiles } from '@threadwise/readers';
import { readIds, writeVectors } from '@threadwise/tables';

export interface ImportVectorsInputs extends VectorFiles {
  /** The pool's ids.<part>.parquet */
  items: Record<PoolPart, string>;
}

/** Writes <part>.arrow: sentence vectors made elsewhere, in the order of the pool's items. Other rows are not read. */
export const importVectors: Task<object, ImportVectorsInputs> = async (_, inputs, out) => {
  const ids = {
    development: await readIds(inputs.items.development),
    test: await readIds(inputs.items.test),
  };
  const wanted = new Set(ids.development.concat(ids.test));
  const vectors = await readVectorsById(inputs, wanted);
  const missing = [...wanted].filter((id) => !vectors.has(id));
  if (missing.length > 0) {
    throw new UserError(
      `${inputs.vectors} has no vector for ${missing.length} of the ${wanted.size} items: ${quoteAll(missing, 3)}. ` +
        'Add a row for each; after `threadwise run <name> --until ingest`, the items.*.parquet files list their ids.',
    );
  }
  for (const part of POOL_PARTS)
    await writeVectors(
      join(out, `${part}.arrow`),
      ids[part].map((id) => vectors.get(id)!),
    );
};
