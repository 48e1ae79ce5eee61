import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { readJson } from './json-artifact.ts';

const SIZE = {
  kind: 'size',
  version: 3,
  schema: z.object({ metres: z.number() }),
  migrations: {
    1: ({ feet }: Record<string, unknown>) => ({ inches: 12 * Number(feet) }),
    2: ({ inches }: Record<string, unknown>) => ({ metres: Number(inches) / 40 }),
  },
};

function read(value: object) {
  const path = join(scratchFolder(), 'size.json');
  writeFileSync(path, JSON.stringify(value));
  return readJson(path, SIZE);
}

test.each([
  { format: 'threadwise/size/1', feet: 10 },
  { format: 'threadwise/size/2', inches: 120 },
  { format: 'threadwise/size/3', metres: 3 },
])('$format is migrated through each later version', async (value) => {
  expect(await read(value)).toEqual({ metres: 3 });
});

test('a later version is refused, with the remedy', async () => {
  await expect(read({ format: 'threadwise/size/4', metres: 3 })).rejects.toThrow('upgrade');
});
