import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { arithmeticOnly } from './arithmetic-only.js';

/** It checks and orders what tasks read and write, by rules that are digested with their schemas. */
const UNVERSIONED = ['zod'];

/** @type {Map<string, string>} By a module's source. */
const stripped = new Map();

/**
 * The code's part in a task's key: the digest of what its function can reach in our own packages, minified, with the
 * version of each library that this imports. Comments, local names, paths and other tasks' code leave no trace.
 * @param {string} root the checkout
 * @param {string} contents a module that exports the task
 * @param {boolean} isDear Whether to leave out all but its arithmetic. A cheap task keeps its checks and messages, so
 * that new ones apply to data that is already in the store.
 */
export async function codeDigest(root, contents, isDear) {
  /** @type {Map<string, string>} */
  const importers = new Map();
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    format: 'esm',
    platform: 'node',
    minifyWhitespace: true,
    legalComments: 'none',
    // Imports that the stripping leaves unused go, as types do.
    tsconfigRaw: {},
    metafile: true,
    write: false,
    logLevel: 'silent',
    plugins: [
      {
        name: 'arithmetic only',
        setup: (bundler) =>
          bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
            if (!isDear) return undefined;
            const source = readFileSync(path, 'utf8');
            if (!stripped.has(source)) stripped.set(source, arithmeticOnly(source));
            return { contents: stripped.get(source), loader: 'ts' };
          }),
      },
      {
        name: 'libraries stay outside',
        setup: (bundler) =>
          bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer }) => {
            if (path.startsWith('@threadwise/')) return undefined;
            importers.set(path, importer);
            return { path, external: true, sideEffects: false };
          }),
      },
    ],
  });
  // Names are shortened in a second pass. esbuild picks them by counting the characters of all that it read, which
  // in the first pass includes the code that is shaken out.
  const { code } = await transform(outputFiles.map(({ text }) => text).join(''), {
    minify: true,
    format: 'esm',
  });

  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const libraries = Object.fromEntries(
    imported
      .filter((path) => !isBuiltin(path) && !UNVERSIONED.includes(path))
      .sort()
      .map((path) => library(path, importers.get(path) ?? root)),
  );
  return {
    digest: createHash('sha256')
      .update(JSON.stringify([code, libraries]))
      .digest('hex'),
    libraries,
  };
}

/**
 * @param {string} specifier
 * @param {string} importer
 * @returns {[name: string, version: string]}
 */
function library(specifier, importer) {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const manifest = (createRequire(importer).resolve.paths(name) ?? [])
    .map((folder) => join(folder, name, 'package.json'))
    .find((path) => existsSync(path));
  if (!manifest) throw new Error(`${name}, which ${importer} imports, is not installed. Run "npm ci".`);
  return [name, readVersion(manifest)];
}

/** @param {string} manifest the path of a package.json */
export function readVersion(manifest) {
  /** @type {unknown} */
  const parsed = JSON.parse(readFileSync(manifest, 'utf8'));
  return /** @type {{ version: string }} */ (parsed).version;
}
