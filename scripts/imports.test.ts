import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../test/support/checkout.ts';

/** Between packages, the linter's table of imports rules out a circle. */
test("no package's files import each other in a circle, not even for types", () => {
  const root = join(CHECKOUT, 'packages');
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^\w+.src.*(?<!\.test)\.ts$/.test(file),
  );
  const importsOf = (file: string) =>
    Array.from(
      readFileSync(join(root, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']*\.ts)'/g),
      ([, path]) => join(dirname(file), path!),
    );
  const done = new Set<string>();
  const circles: string[] = [];
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) for (const next of importsOf(file)) visit(next, [...path, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  expect(files.length).toBeGreaterThan(300);
  expect(circles).toEqual([]);
});
