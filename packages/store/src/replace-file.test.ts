import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { replaceFile, writeChunks } from './replace-file.ts';

test('a source that fails at once finds its file already open, so that none is left behind', async () => {
  const folder = scratchFolder();
  let seen: string[] = [];
  const failing = new Readable({
    read() {
      seen = readdirSync(folder);
      this.destroy(new Error('damaged'));
    },
  });
  await expect(
    replaceFile(join(folder, 'file'), (temporary) => writeChunks(temporary, failing)),
  ).rejects.toThrow('damaged');
  expect(seen).toHaveLength(1);
  expect(readdirSync(folder)).toEqual([]);
});
