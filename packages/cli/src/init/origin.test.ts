import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { originOf } from './origin.ts';

/** threadwise in tools/node_modules, as npm records it, and the origin for a workspace beside tools. */
function installed(entry: object | undefined) {
  const root = scratchFolder();
  const folder = join(root, 'tools/node_modules/threadwise');
  mkdirSync(folder, { recursive: true });
  const record = JSON.stringify({ packages: { 'node_modules/threadwise': entry } });
  if (entry) writeFileSync(join(root, 'tools/node_modules/.package-lock.json'), record);
  return { root, origin: () => originOf(folder, join(root, 'study')) };
}

const FOLDER = 'file:../tools/node_modules/threadwise';

test('a tarball is named while it holds the code that was installed', () => {
  const integrity = `sha512-${createHash('sha512').update('packed').digest('base64')}`;
  const { root, origin } = installed({ resolved: 'file:packs/threadwise.tgz', integrity });
  const tarball = join(root, 'tools/packs/threadwise.tgz');
  mkdirSync(join(root, 'tools/packs'));
  writeFileSync(tarball, 'packed');
  expect(origin()).toBe('file:../tools/packs/threadwise.tgz');
  writeFileSync(tarball, 'packed again');
  expect(origin()).toBe(FOLDER);
  rmSync(tarball);
  expect(origin()).toBe(FOLDER);
});

test('a git URL keeps its commit', () => {
  const resolved = `git+file:///srv/threadwise.git#${'a'.repeat(40)}`;
  expect(installed({ resolved }).origin()).toBe(resolved);
});

test('where npm recorded no origin, the folder itself is named, and never a version', () => {
  expect(installed({ version: '0.1.0' }).origin()).toBe(FOLDER);
  expect(installed(undefined).origin()).toBe(FOLDER);
});
