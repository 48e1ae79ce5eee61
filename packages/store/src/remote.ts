// Every kind of remote holds the same two kinds of object. The names differ from a store's, so that gc cannot
// mistake what was pushed to a folder for its own.
export const resultName = (key: string) => `results/${key.slice(0, 2)}/${key}.json`;
export const fileName = (digest: string) => `files/${digest.slice(0, 2)}/${digest}`;

/** Where results can be taken from. An absent object gives undefined; a remote that is out of reach rejects. */
export interface Origin {
  url: string;
  read: (name: string, signal: AbortSignal) => Promise<AsyncIterable<Buffer> | undefined>;
}

export interface Remote extends Origin {
  size: (name: string, signal: AbortSignal) => Promise<number | undefined>;
  /** The object appears whole or not at all, and not if `chunks` fails. */
  write: (name: string, chunks: AsyncIterable<Buffer> | Buffer[], signal: AbortSignal) => Promise<void>;
  /** As `write`, but leaves an object that is there, however lately it came, and then gives false. */
  create: (name: string, bytes: Buffer, signal: AbortSignal) => Promise<boolean>;
}

export const isBucket = (url: string) => url.startsWith('s3://');
export const isArchive = (url: string) => !isBucket(url) && url.endsWith('.tar');
