import { relative } from 'node:path';
import type { NewData } from './new-data.ts';
import type { MessageKey } from './prediction.ts';

export type KeyName = keyof MessageKey;

/** How a user finds each message in the data again. An id that was made for a row is no help with that. */
export function messageKeys({ threads: { origins }, source }: NewData) {
  const files = new Set([...(origins?.values() ?? [])].flat().map(({ file }) => file));
  const shown = new Map([...files].map((file) => [file, relative('.', file)]));
  const severalFiles = [...files].some((file) => file !== source);
  const names: KeyName[] = !origins ? ['id'] : severalFiles ? ['id', 'file', 'row'] : ['id', 'row'];
  return {
    names,
    /** A copy for each row that holds the message. */
    forEachRow: <T extends MessageKey>(entry: T): T[] =>
      origins?.get(entry.id)?.map(({ id, file, row }) => {
        const key: MessageKey = { id, ...(severalFiles && { file: shown.get(file) }), row };
        return { ...key, ...entry };
      }) ?? [entry],
  };
}
