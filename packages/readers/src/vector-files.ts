import { UserError } from '@threadwise/contracts';
import { parse } from 'npyjs';
import { magicOf, readBytes } from './files.ts';
import { quote } from './quote.ts';
import type { Columns } from './table/columns.ts';
import { openParquet } from './table/parquet.ts';
import { readTable } from './table/records.ts';
import { readId } from './values.ts';

const MAX_NPY_BYTES = 2_000_000_000;

export interface VectorFiles {
  /** Parquet with the columns id and vector, or a .npy matrix. */
  vectors: string;
  /** For .npy: a table whose id column names its rows. */
  ids?: string;
}

interface NamedVector {
  place: string;
  id: string;
  vector: Float32Array;
}

const REQUIRED = { required: true, synonyms: [] };
const remedy = (field: string) => `Call the right column ${field}.`;
const ID: Columns<'id'> = { rules: { id: REQUIRED }, remedy };
const ID_AND_VECTOR: Columns<string> = { rules: { id: REQUIRED, vector: REQUIRED }, remedy };

async function* readVectorFiles({ vectors, ids }: VectorFiles): AsyncGenerator<NamedVector> {
  const magic = await magicOf(vectors);
  if (magic === '\x93NUM') {
    if (ids === undefined) {
      throw new UserError(
        `${vectors} does not say which item each row is of. Set vectors.ids to a table whose id column is in the same order.`,
      );
    }
    yield* npyVectors(vectors, ids);
    return;
  }
  if (magic !== 'PAR1') {
    throw new UserError(
      `${vectors} is neither .npy nor Parquet. Save one matrix with numpy.save, or the columns id and vector as Parquet.`,
    );
  }
  if (ids !== undefined)
    throw new UserError(`${vectors} is Parquet, and holds its own ids. Remove vectors.ids.`);
  for await (const { place, value } of (await openParquet(vectors)).rows(ID_AND_VECTOR, {})) {
    const { id, vector } = value as Record<string, unknown>;
    if (!['string', 'number', 'bigint'].includes(typeof id) || !Array.isArray(vector)) {
      throw new UserError(
        `${place}: it needs a column id, and a column vector that holds a list of numbers.`,
      );
    }
    const numbers = Float32Array.from(vector, (entry) => (typeof entry === 'number' ? entry : NaN));
    yield { place, id: readId(String(id).trim(), 'id', place), vector: numbers };
  }
}

async function* npyVectors(path: string, idsPath: string): AsyncGenerator<NamedVector> {
  const { data, height, width, fortranOrder } = await readMatrix(path);
  const { records } = await readTable(idsPath, ID, new Map());
  if (records.length !== height) {
    throw new UserError(
      `${path} has ${height} rows, and ${idsPath} has ${records.length} ids. Save both from the same table.`,
    );
  }
  const [rowStep, columnStep] = fortranOrder ? [1, height] : [width, 1];
  for (const [row, { place, cells }] of records.entries()) {
    const vector = Float32Array.from({ length: width }, (_, i) => data[row * rowStep + i * columnStep]!);
    yield { place: `${path}, row ${row + 1}`, id: readId(cells.id, 'id', place), vector };
  }
}

async function readMatrix(path: string) {
  const { buffer } = new Uint8Array(await readBytes(path, MAX_NPY_BYTES));
  const refuse = (cause: string) =>
    new UserError(
      `${path} ${cause}. Save a row an item, with numpy.save(path, numpy.stack(rows).astype("float32")).`,
    );
  let array: ReturnType<typeof parse>;
  try {
    array = parse(buffer);
  } catch (error) {
    throw refuse(`cannot be read (${(error as Error).message})`);
  }
  const { shape, dtype, fortranOrder } = array;
  if (shape.length !== 2 || !dtype.startsWith('f'))
    throw refuse(`holds ${dtype} in the shape (${shape.join(', ')}), not a matrix of floats`);
  const [data, [height, width]] = [array.data as Float32Array | Float64Array, shape as [number, number]];
  if (data.length < height * width) throw refuse('is cut short');
  return { data, height, width, fortranOrder };
}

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
