import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const DOCS = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));

const proseOf = (path: string) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');

/** As GitHub makes them from headings. */
const anchorsOf = (path: string) =>
  Array.from(proseOf(path).matchAll(/^#+ (.+)$/gm), ([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(['README.md', ...DOCS.map((name) => `docs/${name}`)])(
  '%s has sections, and its links lead somewhere',
  (page) => {
    const path = join(ROOT, page);
    expect(anchorsOf(path).length).toBeGreaterThan(1);
    for (const [link, file, anchor] of proseOf(path)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(path), file) : path;
      expect(existsSync(target), link).toBe(true);
      if (anchor) expect(anchorsOf(target), link).toContain(anchor);
    }
  },
);

test('the README lists every page', () => {
  const readme = proseOf(join(ROOT, 'README.md'));
  expect(DOCS.filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});
