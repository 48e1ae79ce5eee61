import { resolve } from 'node:path';
import {
  type DataSettings,
  dataSettingsSchema,
  isUserError,
  overruled,
  UserError,
} from '@threadwise/contracts';
import { readThreads, type Threads } from '@threadwise/ingest';
import { filesOf } from '@threadwise/lists';
import {
  type DataSource,
  LABEL_KEYS,
  LAYOUT_KEYS,
  locateData,
  MARKUP_KEYS,
  readVectorsById,
} from '@threadwise/readers';

type Kept = Partial<DataSettings>;

/** Which messages are items, how they are masked, and which labels are one. These are always the model's to say. */
const OF_THE_MODEL = ['targets', 'maskNames', 'mergeLabels'] as const;
/** How one kind of export is laid out, which holds for the next export too. */
const OF_THE_LAYOUT = [
  'format',
  'columns',
  ...LAYOUT_KEYS.filter((key) => key !== 'sheet'),
  'tool',
  'within',
  'ignore',
  'dates',
  'timeUnit',
  ...MARKUP_KEYS,
  'noParent',
  'blankParent',
  'idSeparator',
  'pathSeparator',
  'parts',
  'trees',
  'subset',
] as const;
/** What counts as a label there, for `unlabelled`. */
const OF_THE_LABELS = ['labelKey', ...LABEL_KEYS] as const;

export interface ReadOptions {
  /** Messages that have a label are context only. */
  unlabelled?: boolean;
  /** Recognised from the path unless set. */
  format?: DataSettings['format'];
  /** Keys of `data:` that overrule those of the training data. */
  settings?: Partial<DataSettings>;
  /** For a model that was trained on vectors made elsewhere: Parquet with the columns id and vector, or .npy. */
  vectors?: string;
  /** For .npy: a table whose id column names its rows. */
  vectorIds?: string;
}

export interface NewData {
  threads: Threads;
  /** What an error calls it. */
  source: string;
  /** By id. */
  vectors?: ReadonlyMap<string, Float32Array>;
}

interface Reader {
  description: { data: Kept };
  trainingData: DataSettings | null;
}

/** What a model keeps of its training data's settings. */
export function settingsToKeep(data: Kept): Kept {
  const keys: (keyof DataSettings)[] = [...OF_THE_MODEL, ...OF_THE_LAYOUT, ...OF_THE_LABELS];
  const kept = {
    ...data,
    columns: data.columns && { ...data.columns, split: undefined, post_id: undefined },
  };
  return Object.fromEntries(keys.flatMap((key) => (kept[key] === undefined ? [] : [[key, kept[key]]])));
}

/** Reads messages to classify. `files` are all that it reads. */
export async function readNewData(
  model: Reader,
  data: string | DataSettings,
  { unlabelled, format, settings: given, vectors, vectorIds }: ReadOptions,
  read = (source: DataSource) => readThreads(source, { unlabelled }),
): Promise<NewData & { located: DataSource; files: string[] }> {
  const { targets, maskNames } = model.description.data;
  const changes = { ...given, ...(format && { format }) };
  const { settings, inherited } = await settingsFor(model, data, changes);
  let located: DataSource, threads: Threads;
  try {
    located = await locateData({ ...overruled(settings, changes), targets, maskNames });
    threads = await read(located);
  } catch (error) {
    if (!inherited || !isUserError(error)) throw error;
    throw new UserError(
      `${error.message}\nIt was read with the settings of the model's training data. For others, give --column or ` +
        "--set, or write them under `data:` in a pipeline file, and give that pipeline's name in place of the path.",
    );
  }
  const ids = new Set(vectors === undefined ? [] : threads.forest.items.map(({ id }) => id));
  return {
    threads,
    source: settings.path,
    vectors: vectors === undefined ? undefined : await readVectorsById({ vectors, ids: vectorIds }, ids),
    located,
    files: filesOf([located.inputs, vectors, vectorIds]),
  };
}

async function settingsFor(
  { description, trainingData }: Reader,
  data: string | DataSettings,
  changes: Partial<DataSettings>,
): Promise<{ settings: DataSettings; inherited?: boolean }> {
  if (typeof data !== 'string') return { settings: checked(data) };
  if (resolve(data) === trainingData?.path)
    return { settings: { ...trainingData, validationPath: undefined, testPath: undefined } };
  const found = await locateData({ ...changes, path: data });
  if (found.settings.format !== description.data.format) return { settings: { path: data } };
  const inherited = [...OF_THE_LAYOUT, ...OF_THE_LABELS].some(
    (key) => key !== 'format' && key in description.data,
  );
  return { settings: { ...description.data, path: data }, inherited };
}

function checked(data: DataSettings): DataSettings {
  const parsed = dataSettingsSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new UserError(`${['data', ...path].join('.')}: ${message}`);
}
