// What the installable package needs beyond the build.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { DIST, replace, ROOT } from './build.js';

const TYPES = 'index.d.ts';
const LICENCES = 'third-party-licences.txt';

/** @typedef {{ name: string, version: string, license?: string, scripts?: object }} Manifest */

export async function completePackage() {
  const { sources, files, bundled } = /** @type {{ sources: string, files: string[], bundled: string[] }} */ (
    readJson(join(DIST, 'build.json'))
  );
  await writeTypes(sources);
  replace(join(DIST, LICENCES), [...bundled, 'node_modules/onnxruntime-node'].map(licenceOf).join('\n\n'));
  // dist/ also holds earlier builds, for runs that are still going.
  const shipped = ['build.json', TYPES, LICENCES, ...files];
  replace(join(DIST, '.npmignore'), `*\n${shipped.map((file) => `!${file}\n`).join('')}`);
  removeCudaDownload();
}

/**
 * One file of all that the library's entry reaches, since our own packages are not installed with it.
 * @param {string} sources their digest
 */
async function writeTypes(sources) {
  const path = join(DIST, TYPES);
  const banner = `// Made from sources ${sources}`;
  if (existsSync(path) && readFileSync(path, 'utf8').startsWith(banner)) return;
  const [{ rollup }, { dts }] = await Promise.all([import('rollup'), import('rollup-plugin-dts')]);
  // Found through node_modules, each of our packages would be compiled apart, which takes several times as long.
  const paths = { '@threadwise/*': [join(ROOT, 'packages/*/src/index.ts')] };
  const compilerOptions = { paths, noCheck: true };
  const bundle = await rollup({
    input: join(ROOT, 'packages/cli/src/index.ts'),
    external: (id, importer) => importer !== undefined && !/^(\.|@threadwise\/)/.test(id) && !isAbsolute(id),
    treeshake: { moduleSideEffects: false },
    plugins: [dts({ respectExternal: true, tsconfig: join(ROOT, 'tsconfig.json'), compilerOptions })],
    onwarn({ code, message }) {
      if (code === 'UNRESOLVED_IMPORT') throw new Error(message);
    },
  });
  replace(path, (await bundle.generate({ banner })).output[0].code);
}

/** @param {string} folder */
function licenceOf(folder) {
  const {
    name,
    version,
    license = '',
  } = /** @type {Manifest} */ (readJson(join(ROOT, folder, 'package.json')));
  const texts = readdirSync(join(ROOT, folder))
    .filter((file) => /^(licen[cs]e|notice|copyright)/i.test(file))
    .map((file) => readFileSync(join(ROOT, folder, file), 'utf8'));
  return [`===== ${name} ${version} ${license}`, ...texts].join('\n\n');
}

/**
 * On Linux, ONNX Runtime's install script fetches its CUDA provider from NuGet, and fails the whole install where
 * that is out of reach. A package cannot switch off a dependency's script, so ours carries a copy that has none.
 */
function removeCudaDownload() {
  const path = join(ROOT, 'node_modules/onnxruntime-node/package.json');
  const { scripts, ...rest } = /** @type {Manifest} */ (readJson(path));
  if (scripts) replace(path, `${JSON.stringify(rest, null, 2)}\n`);
}

/**
 * @param {string} path
 * @returns {unknown}
 */
function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}
