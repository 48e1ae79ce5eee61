import { reshape, takeRows } from './ops.ts';
import { type AnyTensor, apply, applyMany, listInput, measured, type Value } from './value.ts';

/** The lists that make up one record, such as a micro-batch, by name. */
export type Fields<Name extends string> = Record<Name, 'float32' | 'int64'>;
export type Lists<Name extends string> = Record<Name, readonly number[]>;

/**
 * Many records in one call: the lists of each type lie end to end, and a loop cuts out its own. That takes three
 * values for each type, however many fields there are, and they are all that the host must wait for from a GPU.
 */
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
  const names = Object.keys(fields) as Name[];
  const columns = [...new Set(names.map((name) => fields[name]))].map((dtype) => ({
    dtype,
    own: names.filter((name) => fields[name] === dtype),
    values: listInput(dtype),
    starts: listInput('int64'),
    ends: listInput('int64'),
    lengths: listInput('int64'),
  }));
  const count = columns[0]!.starts.shape[0] as Value;
  return {
    inputs: columns.flatMap(({ values, starts, ends, lengths }) => [values, starts, ends, lengths]),
    count,
    at: (index) =>
      Object.fromEntries(
        columns.flatMap(({ dtype, own, values, starts, ends, lengths }) => {
          const bounds = [takeRows(starts, index), takeRows(ends, index)];
          const record = apply('Slice', [values, ...bounds], values);
          const sizes = reshape(takeRows(reshape(lengths, [count, own.length]), index), [own.length]);
          const types = own.map(() => ({ dtype, shape: [] }));
          return applyMany('Split', [record, sizes], types, {}).map((list, i) => [own[i], measured(list)]);
        }),
      ) as Record<Name, Value>,
    feed: (records) =>
      columns.flatMap(({ dtype, own }) => {
        const lists = records.flatMap((record) => own.map((name) => record[name]));
        const bounds = offsetsOf(lists).filter((_, i) => i % own.length === 0);
        return [
          joinedTensor(dtype, lists),
          listTensor('int64', bounds.slice(0, -1)),
          listTensor('int64', bounds.slice(1)),
          listTensor(
            'int64',
            lists.map(({ length }) => length),
          ),
        ];
      }),
  };
}

export function listTensor(dtype: 'float32' | 'int64', values: readonly number[]): AnyTensor {
  return joinedTensor(dtype, [values]);
}

function joinedTensor(dtype: 'float32' | 'int64', lists: readonly (readonly number[])[]): AnyTensor {
  const offsets = offsetsOf(lists);
  const data = new (dtype === 'float32' ? Float32Array : BigInt64Array)(offsets.at(-1)!);
  // A GPU takes millions of integers a call, and writing their halves is many times faster than making BigInts.
  const halves = new Uint32Array(data.buffer);
  lists.forEach((list, i) => {
    if (data instanceof Float32Array) data.set(list, offsets[i]);
    else
      for (let j = 0, at = 2 * offsets[i]!; j < list.length; j++, at += 2) {
        halves[at] = list[j]!;
        halves[at + 1] = Math.floor(list[j]! / 2 ** 32);
      }
  });
  return { data, shape: [data.length] };
}

/** Where each list would start if they lay end to end, and then where the last would end. */
export function offsetsOf(lists: readonly ArrayLike<unknown>[]): number[] {
  const offsets = [0];
  for (const list of lists) offsets.push(offsets.at(-1)! + list.length);
  return offsets;
}
