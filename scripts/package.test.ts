import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { ROOT, UNBUNDLED } from './build.js';

const readJson = (file: string): unknown => JSON.parse(readFileSync(join(ROOT, file), 'utf8'));

test('the package asks for each library that the build leaves out, at the version that is in the code digests', () => {
  const asked = new Map(Object.entries(manifest.dependencies));
  const used = readdirSync(join(ROOT, 'packages')).flatMap((name) => {
    const { dependencies } = readJson(`packages/${name}/package.json`) as { dependencies?: object };
    return Object.entries(dependencies ?? {});
  });
  const outside = used.filter(
    ([name]) => asked.has(name) || UNBUNDLED.some((pattern) => name.startsWith(pattern.replace('*', ''))),
  );
  expect(outside).not.toEqual([]);
  expect(outside.map(([name]) => [name, asked.get(name)])).toEqual(outside);
});

// npm goes by the lock file. Without this, an install of a checkout or a git URL would try the CUDA download.
test('package-lock.json gives ONNX Runtime no install script: after an upgrade, delete its hasInstallScript', () => {
  const { packages } = readJson('package-lock.json') as { packages: Record<string, object> };
  expect(packages['node_modules/onnxruntime-node']).toHaveProperty('inBundle');
  expect(packages['node_modules/onnxruntime-node']).not.toHaveProperty('hasInstallScript');
});
