/** Keys of `data:` on the command line, which overrule a pipeline's or a model's. */
import { resolve } from 'node:path';
import {
  DATA_PATH_KEYS,
  type DataSettings,
  dataSettingsSchema,
  isUserError,
  UserError,
} from '@threadwise/contracts';
import { schemaProblems } from '@threadwise/pipeline';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parse } from 'yaml';

export interface DataFlags extends Pick<DataSettings, 'format' | 'subset'> {
  /** By field; one that is given twice has several columns. */
  column?: Record<string, string[]>;
  set?: Record<string, unknown>;
}

/** Adds the flags, and has an error that names a key say how to give it. */
export function withDataFlags(command: Command, action: (...all: never[]) => Promise<void>): Command {
  const formats = dataSettingsSchema.shape.format.unwrap().options;
  return command
    .addOption(new Option('--format <format>', 'recognised from the path unless set').choices(formats))
    .option(
      '--column <field=name>',
      'a key of data.columns, as in text=body; repeat a field for several columns',
      addColumn,
    )
    .option(
      '--set <key=value>',
      'any key of data:, with its value in YAML, as in html=true or where.subreddit=Cooking',
      addSetting,
    )
    .action((...all: unknown[]) =>
      action(...(all as never[])).catch((error: unknown) => {
        throw isUserError(error)
          ? new UserError(error.message + flagsFor(error.message), { cause: error })
          : error;
      }),
    );
}

function pairIn(text: string): [string, string] {
  const [, key, value] = /^(?:data\.)?([^=]+)=(.+)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Give a name, then =, then a value.');
  return [key, value!];
}

function addColumn(text: string, columns: DataFlags['column'] = {}): DataFlags['column'] {
  const [field, name] = pairIn(text);
  return { ...columns, [field]: [...(Object.hasOwn(columns, field) ? columns[field]! : []), name] };
}

function addSetting(text: string, settings: DataFlags['set'] = {}): DataFlags['set'] {
  const [path, written] = pairIn(text);
  const value = valueIn(written);
  const [, key, inner] = /^([^.]+)(?:\.(.+))?$/s.exec(path) ?? [];
  return {
    ...settings,
    [key!]: inner === undefined ? value : { ...(settings[key!] as object), [inner]: value },
  };
}

/** What YAML would refuse or round, such as *.csv or a long id, is meant as it stands. So is a lone mark. */
function valueIn(written: string): unknown {
  if (/^(?:\D|\d{16,})$/.test(written)) return written;
  try {
    return parse(written, { logLevel: 'error' });
  } catch {
    return written;
  }
}

function flagsFor(message: string): string {
  const keys = new Set(
    Array.from(message.matchAll(/(?<![\w/\\-])data\.(\w+(?:\.\w+)?)/g), ([, key]) => key!),
  );
  const flags = [...keys]
    .filter(
      (key) =>
        !['path', 'columns', 'subset', 'format'].includes(key) &&
        key.split('.')[0]! in dataSettingsSchema.shape,
    )
    .map((key) =>
      key.startsWith('columns.') ? `--column ${key.split('.')[1]!}=<name>` : `--set ${key}=<value>`,
    );
  return flags.length > 0 ? `\nAs flags: ${flags.join(', ')}.` : '';
}

/** Checked, and with paths from the current folder. */
export function settingsOfFlags({ format, subset, column = {}, set = {} }: DataFlags): Partial<DataSettings> {
  const named = Object.entries(column).map(
    ([field, names]) => [field, names.length > 1 ? names : names[0] !== 'false' && names[0]] as const,
  );
  const columns = named.length > 0 && {
    columns: { ...(set.columns as object), ...Object.fromEntries(named) },
  };
  const parsed = FLAGS.safeParse(
    { ...set, ...columns, ...(format && { format }), ...(subset && { subset }) },
    { reportInput: true },
  );
  if (!parsed.success)
    throw new UserError(
      schemaProblems(FLAGS, parsed.error.issues)
        .map(({ message }) => `In the flags: ${message}`)
        .join('\n'),
    );
  for (const key of DATA_PATH_KEYS)
    if (key !== 'path' && parsed.data[key] !== undefined) parsed.data[key] = resolve(parsed.data[key]);
  return parsed.data;
}

const FLAGS = dataSettingsSchema.omit({ path: true });
