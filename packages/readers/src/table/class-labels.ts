import type { FileMetaData } from 'hyparquet';
import * as z from 'zod';
import { isObject } from '../json.ts';
import type { Rules } from './columns.ts';
import { severalNames } from './label-cells.ts';
import type { Fields } from './object-parts.ts';
import { fold } from './paths-in-cells.ts';

/** Hugging Face's datasets store a class as its number, or -1 for none, and the names in the file's metadata. */
const classLabel = z.object({ _type: z.literal('ClassLabel'), names: z.array(z.string()) });
const note = z.object({ info: z.object({ features: z.record(z.string(), z.unknown()) }) });

/** A place in a row that holds classes, through any lists on the way. */
interface Classes {
  keys: string[];
  names: string[];
}

/** Gives a row's classes their names. Two classes among several columns of labels are flags, and keep their numbers. */
export function classNamer({ key_value_metadata }: FileMetaData, { rules }: Rules): (row: Fields) => void {
  const written = key_value_metadata?.find(({ key }) => key === 'huggingface')?.value ?? '{}';
  const several = severalNames(rules.label?.named)?.map(fold) ?? [];
  const places = classesIn(note.safeParse(JSON.parse(written)).data?.info.features, []).map(
    ({ keys, names }) => ({
      keys,
      names: names.length === 2 && several.includes(fold(keys.join('.'))) ? ['0', '1'] : names,
    }),
  );
  return (row) => places.forEach((place) => named(row, place));
}

function classesIn(feature: unknown, keys: string[]): Classes[] {
  const names = classLabel.safeParse(feature).data?.names;
  if (names) return [{ keys, names }];
  if (Array.isArray(feature)) return classesIn(feature[0], keys);
  if (!isObject(feature)) return [];
  // A list has a type and a feature, and a structure only its fields.
  if (typeof feature._type === 'string') return classesIn(feature.feature, keys);
  return Object.entries(feature).flatMap(([key, field]) => classesIn(field, [...keys, key]));
}

function named(value: unknown, { keys, names }: Classes): unknown {
  if (Array.isArray(value)) return value.map((member) => named(member, { keys, names }));
  const [key, ...rest] = keys;
  if (key === undefined)
    return (value ?? null) === null || Number(value) === -1 ? null : (names[Number(value)] ?? value);
  if (isObject(value) && Object.hasOwn(value, key)) value[key] = named(value[key], { keys: rest, names });
  return value;
}
