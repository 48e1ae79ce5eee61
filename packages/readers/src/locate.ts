import { DATA_FORMATS, DATA_PATH_KEYS, type DataSettings, UserError } from '@threadwise/contracts';
import type { DataFormat, IngestSettings, Reader } from './corpus.ts';
import { kindOf } from './files.ts';
import * as FORMATS from './formats/index.ts';
import { type LabelFileInputs, locateLabelFile } from './table/label-file.ts';
import { asGlob, matching } from './table/table-files.ts';

export const READERS: Record<DataFormat, Reader<object>> = FORMATS;

/** The files of one reader, in the shape that its `locate` gave them. */
export type IngestInputs = object;

export interface DataSource {
  settings: IngestSettings;
  /** The files that will be read. Their names matter only as values, never as keys. */
  inputs: IngestInputs & LabelFileInputs & { corrections?: string[] };
}

/** Settles the format and lists its files, without reading them. */
export async function locateData(data: DataSettings): Promise<DataSource> {
  const format = data.format ?? (await recogniseFormat(data));
  for (const other of DATA_FORMATS) {
    const idle = READERS[other].settings.find(
      (key) => data[key] !== undefined && !READERS[format].settings.includes(key),
    );
    if (idle) {
      throw new UserError(
        `data.${idle} is a setting of the format ${other}, but ${data.path} is read as ${format}. Remove it, or set data.format.`,
      );
    }
  }
  const hasLabelCells = format === 'table' || READERS[format].settings.includes('labelKey');
  const pathFree = Object.entries(data).filter(([key]) => !DATA_PATH_KEYS.some((path) => path === key));
  return {
    settings: { ...Object.fromEntries(pathFree), format },
    inputs: {
      ...(await READERS[format].locate(data)),
      ...(await locateLabelFile(data, hasLabelCells)),
      ...(data.corrections !== undefined && {
        corrections: (await matching(data.corrections, 'corrections')).sort(
          new Intl.Collator('en', { numeric: true }).compare,
        ),
      }),
    },
  };
}

async function recogniseFormat(data: DataSettings): Promise<DataFormat> {
  const kind = await kindOf(data.path);
  if (kind === 'absent' && !(await asGlob(data.path)))
    throw new UserError(`${data.path} does not exist. Check the path of the data.`);
  for (const format of DATA_FORMATS) {
    if (await READERS[format].recognises(data, kind === 'folder')) return format;
  }
  throw new UserError(
    `${data.path} is a folder that holds no format that is recognised. For message tables, name the file itself, or a glob such as *.csv.`,
  );
}
