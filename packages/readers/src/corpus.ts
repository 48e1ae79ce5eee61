import type {
  DATA_PATH_KEYS,
  DataSettings,
  DataSummary,
  Item,
  Labelling,
  Split,
} from '@threadwise/contracts';
import type { Repairs } from './repairs.ts';

export type DataFormat = NonNullable<DataSettings['format']>;

/** `data:` without its paths, which must not enter a task's key. */
export type IngestSettings = Omit<DataSettings, (typeof DATA_PATH_KEYS)[number] | 'format'> & {
  format: DataFormat;
  /** The messages are read to be classified, so no label or split need exist, whatever the settings name. */
  skipLabels?: boolean;
  /** A table of labels replaces the data's own, which are not read. */
  labelsApart?: boolean;
};

/** A message as its file gives it: unmasked, with its author, and with a parent that may not exist. */
export interface Post {
  id: string;
  parent: string | null;
  /** The name of its conversation, which stays in one split though messages are missing from it. */
  conversation?: string | null;
  /** null if unknown or deleted. */
  author: string | null;
  /** What the author is called, where `author` is an id. */
  names?: string[];
  /** Milliseconds from any origin that the thread shares. */
  time: number | null;
  /** Only where the data has a column of metadata. */
  meta?: string;
  /** It is an earlier text of some row, and no row itself. */
  isContext?: boolean;
  text: string;
  split: Split | null;
}

export interface GivenItem extends Item {
  split: Split | null;
}

/** The row of a table that a message was read from. */
export interface Origin {
  id: string;
  file: string;
  row: number;
}

/** What every reader returns. Ids are unique; order means nothing. */
export interface Corpus extends Pick<DataSummary, 'columns' | 'tools' | 'markup'> {
  /** The file or folder to name in errors. */
  source: string;
  posts: Post[];
  /** Every label, whether or not its message will be a target. */
  items: GivenItem[];
  /** The votes of each item that has several. `readCorpus` makes their majority its label. */
  ballots?: Map<string, string[]>;
  /** Single-label unless set. Otherwise each item's label is made by `joinLabel`. */
  labelling?: Labelling;
  /** What to tell someone who needs labels, if there are no items. */
  whyUnlabelled?: string;
  /** What to tell someone who needs replies, if no column gave any. */
  whyNoReplies?: string;
  /** The format says where the parents are, so many that are absent are no sign of a wrong column. */
  parentsAreSure?: boolean;
  /** The splits that data.validationPath and data.testPath give. */
  heldOut?: Split[];
  /** A post's id, from another way to write it that a table of labels may use. */
  ownId?: (written: string) => string;
  /** Pairs of posts whose threads must share a split. */
  links?: [string, string][];
  /** The rows that hold each item's label, in a format that has rows. Ingest writes nothing of them. */
  labelRows?: Origin[];
  /** Only where ids were made for a table. They depend on row order, so ingest must write nothing of them. */
  origins?: Origin[];
}

export interface Reader<Inputs> {
  /** The keys of `data:` that only this format reads. */
  settings: (keyof DataSettings)[];
  /** Whether data that exists is in this format, judged by names or the start of a file. */
  recognises(data: DataSettings, isFolder: boolean): boolean | Promise<boolean>;
  /** Finds the files to read, or says which are missing. */
  locate(data: DataSettings): Promise<Inputs>;
  read(inputs: Inputs, settings: IngestSettings, repairs: Repairs): Promise<Corpus>;
}
