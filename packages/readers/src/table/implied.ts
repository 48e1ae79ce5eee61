import type { DataSettings } from '@threadwise/contracts';
import type { IngestSettings } from '../corpus.ts';
import { MARKUP_KEYS } from './markup.ts';
import { ANY_NAME, fold, isCalled, stepsAfter } from './paths-in-cells.ts';
import { type Tool, TOOLS } from './tools.ts';

/** What a tool says of a column holds only while that column is read. */
const ABOUT = {
  text: MARKUP_KEYS,
  parent_id: ['blankParent', 'idSeparator', 'pathSeparator'],
  label: ['votes'],
} as const;

export type Names = NonNullable<DataSettings['columns']>;

/** The tools that wrote a file, and their settings. */
export type Implied = Tool['settings'] & { tools: string[] };

/** A labelling tool puts its prefix before the columns that it was given, which may be another tool's. */
function alsoUnwrapped(names: string[]): string[] {
  const prefixes = recogniseTools(names).flatMap((tool) => TOOLS[tool]!.settings.within ?? []);
  return names.concat(
    prefixes.flatMap((prefix) => names.flatMap((name) => stepsAfter(prefix, name)?.join('.') ?? [])),
  );
}

function recogniseTools(names: string[]): string[] {
  const folded = new Set(names.map(fold));
  const has = (name: string) =>
    name.includes(ANY_NAME) ? names.some((one) => isCalled(one, name)) : folded.has(fold(name));
  return Object.keys(TOOLS).filter((tool) =>
    TOOLS[tool]!.recognisedBy.some((needed) =>
      needed.every(TOOLS[tool]!.exactCase ? (name) => names.includes(name) : has),
    ),
  );
}

/** Whether a platform's objects in the file are inside a tool's, or carry its verdicts, so that only a table reads them rightly. */
export function isWrapped(names: string[]): boolean {
  return recogniseTools(names).some((tool) => TOOLS[tool]!.settings.within !== undefined);
}

/** `named` are the columns that the user has named for this table. */
export function impliedBy(given: string[], { tool }: IngestSettings, named: Names = {}): Implied {
  const names = alsoUnwrapped(given);
  const tools = tool === false ? [] : recogniseTools(names);
  const entries = tools.map((name) => withNamed(withOwnLinks(TOOLS[name]!.settings, names), named)).reverse();
  const merged = <T extends object>(parts: (T | undefined)[]) => Object.assign({}, ...parts) as T;
  // Where a labelling tool finds no id of the messages' own, the collection's is.
  const ids = entries.toReversed().flatMap(({ columns }) => columns?.id || []);
  return {
    ...merged(entries),
    tools,
    columns: { ...merged(entries.map(({ columns }) => columns)), ...(ids.length > 0 && { id: ids }) },
    ignore: entries.flatMap(({ ignore = [] }) => ignore),
  };
}

/** A column parent_id beside a tool's own was added by the user, who knew better. */
function withOwnLinks(settings: Tool['settings'], names: string[]): Tool['settings'] {
  const own = settings.columns?.parent_id;
  if (typeof own !== 'string' || own.endsWith('parent_id') || !names.includes('parent_id')) return settings;
  const { columns, ...rest } = withNamed(settings, { parent_id: 'parent_id' });
  return {
    ...rest,
    columns: { ...columns, parent_id: undefined, ...(names.includes('id') && { id: undefined }) },
  };
}

function withNamed(settings: Tool['settings'], named: Names): Tool['settings'] {
  const { columns = {} } = settings;
  const isReplaced = (field: keyof typeof ABOUT) => {
    const [own, given] = [[columns[field] ?? []].flat(), named[field]];
    return (
      own.length > 0 &&
      given !== undefined &&
      !own.some((name) => name && typeof given === 'string' && isCalled(given, name))
    );
  };
  const idle = (Object.keys(ABOUT) as (keyof typeof ABOUT)[])
    .filter(isReplaced)
    .flatMap((field): readonly string[] => ABOUT[field]);
  // The verdicts of one question among several go with its labels.
  const question = typeof named.label === 'string' ? named.label.split('.')[0]! : ANY_NAME;
  return {
    ...Object.fromEntries(Object.entries(settings).filter(([key]) => !idle.includes(key))),
    columns: {
      ...columns,
      ...(isReplaced('parent_id') && { parent_key: false, is_reply: false, parent_elsewhere: false }),
      ...(typeof columns.verdict === 'string' && { verdict: columns.verdict.replace(ANY_NAME, question) }),
    },
  };
}

/** The user's settings over the tools'. Columns stay apart, since a tool's may be absent. */
export function overTools(implied: Tool['settings'], settings: IngestSettings): IngestSettings {
  const { columns, postColumns, where } = settings;
  const given = Object.entries<unknown>(settings).filter(([, value]) => value !== undefined);
  return { ...implied, ...Object.fromEntries(given), columns, postColumns, where } as IngestSettings;
}
