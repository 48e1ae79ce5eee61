import { slice, sub } from './arithmetic.ts';
import { add, takeRows } from './ops.ts';
import { type AnyTensor, listInput, type Value } from './value.ts';

/** The lists that make up one record, such as a micro-batch, by name. */
export type Fields<Name extends string> = Record<Name, 'float32' | 'int64'>;
export type Lists<Name extends string> = Record<Name, readonly number[]>;

/** Many records in one call: each field's lists lie end to end, and a loop slices out its own. */
export interface Ragged<Name extends string> {
  inputs: Value[];
  /** The number of records, of shape [1]. */
  count: Value;
  /** The lists of the record at `index`, of shape [1]. */
  at: (index: Value) => Record<Name, Value>;
  /** The tensors for `inputs`. */
  feed: (records: readonly Lists<Name>[]) => AnyTensor[];
}

export function ragged<Name extends string>(fields: Fields<Name>): Ragged<Name> {
  const columns = (Object.keys(fields) as Name[]).map((name) => ({
    name,
    values: listInput(fields[name]),
    offsets: listInput('int64'),
  }));
  return {
    inputs: columns.flatMap(({ values, offsets }) => [values, offsets]),
    count: sub(columns[0]!.offsets.shape[0] as Value, 1),
    at: (index) =>
      Object.fromEntries(
        columns.map(({ name, values, offsets }) => {
          const start = takeRows(offsets, index);
          return [name, slice(values, 0, start, sub(takeRows(offsets, add(index, 1)), start))];
        }),
      ) as Record<Name, Value>,
    feed: (records) =>
      columns.flatMap(({ name }) => {
        const lists = records.map((record) => record[name]);
        return [listTensor(fields[name], lists.flat()), listTensor('int64', offsetsOf(lists))];
      }),
  };
}

export function listTensor(dtype: 'float32' | 'int64', values: readonly number[]): AnyTensor {
  const data = dtype === 'float32' ? Float32Array.from(values) : BigInt64Array.from(values, BigInt);
  return { data, shape: [values.length] };
}

/** Where each list would start if they lay end to end, and then where the last would end. */
export function offsetsOf(lists: readonly ArrayLike<unknown>[]): number[] {
  const offsets = [0];
  for (const list of lists) offsets.push(offsets.at(-1)! + list.length);
  return offsets;
}
