import type { FileMetaData } from 'hyparquet';
import * as z from 'zod';
import type { Rules } from './columns.ts';
import { severalNames } from './label-cells.ts';
import { fold } from './paths-in-cells.ts';

/** Hugging Face's datasets store a class as its number, or -1 for none, and the names in the file's metadata. */
const classLabel = z.object({ _type: z.literal('ClassLabel'), names: z.array(z.string()) });
const feature = z.union([
  classLabel,
  z.object({ feature: classLabel }).transform(({ feature }) => feature),
  z.tuple([classLabel]).transform(([only]) => only),
]);
const note = z.object({ info: z.object({ features: z.record(z.string(), z.unknown()) }) });

/** The names of each such column. Two classes among several columns of labels are flags, and keep their numbers. */
export function classLabels({ key_value_metadata }: FileMetaData, { rules }: Rules): [string, string[]][] {
  const written = key_value_metadata?.find(({ key }) => key === 'huggingface')?.value ?? '{}';
  const several = severalNames(rules.label?.named)?.map(fold) ?? [];
  return Object.entries(note.safeParse(JSON.parse(written)).data?.info.features ?? {}).flatMap(
    ([column, given]): [string, string[]][] => {
      const names = feature.safeParse(given).data?.names;
      return names
        ? [[column, names.length === 2 && several.includes(fold(column)) ? ['0', '1'] : names]]
        : [];
    },
  );
}

export function withClassNames(value: unknown, names: string[]): unknown {
  if (Array.isArray(value)) return value.map((member) => withClassNames(member, names));
  return (value ?? null) === null || Number(value) === -1 ? null : (names[Number(value)] ?? value);
}
