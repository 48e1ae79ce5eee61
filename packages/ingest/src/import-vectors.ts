import { join } from 'node:path';
import {
  POOL_IDS,
  POOL_PARTS,
  type PoolPart,
  readParquet,
  type Task,
  UserError,
  writeVectors,
} from '@threadwise/contracts';
import { quote, quoteAll } from './quote.ts';
import { readVectorFiles, type VectorFiles } from './vector-files.ts';

export interface ImportVectorsInputs extends VectorFiles {
  /** The pool's ids.<part>.parquet */
  items: Record<PoolPart, string>;
}

/** Writes <part>.arrow: sentence vectors made elsewhere, in the order of the pool's items. Other rows are not read. */
export const importVectors: Task<object, ImportVectorsInputs> = async (_, inputs, out) => {
  const idsOf = async (part: PoolPart) =>
    (await readParquet(inputs.items[part], POOL_IDS)).map(({ id }) => id);
  const ids = { development: await idsOf('development'), test: await idsOf('test') };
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

/** The vectors that the files have for `wanted`, all of one length. */
export async function readVectorsById(files: VectorFiles, wanted: ReadonlySet<string>) {
  const vectors = new Map<string, Float32Array>();
  let width: number | undefined;
  for await (const { place, id, vector } of readVectorFiles(files)) {
    if (!wanted.has(id)) continue;
    const refuse = (problem: string) => new UserError(`${place}: the vector of ${quote(id)} ${problem}.`);
    if (vector.length === 0 || !vector.every(Number.isFinite))
      throw refuse('is empty, or holds something other than a finite float. Make it again');
    if (vector.length !== (width ??= vector.length))
      throw refuse(
        `has ${vector.length} numbers, and those before it have ${width}. Make all with one model`,
      );
    if (vectors.get(id)?.some((entry, i) => entry !== vector[i]))
      throw refuse('differs from an earlier one with that id. Keep one row');
    vectors.set(id, vector);
  }
  return vectors;
}
