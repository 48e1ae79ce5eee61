// Builds dist/ from packages/*/src. Plain JavaScript, since Nx and the `threadwise` bin load it on Node 20.
import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const ROOT = join(import.meta.dirname, '..');
export const DIST = join(ROOT, 'dist');
/** An installed package has dist/, and no sources to build it from. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'tsconfig.json'));
const ENTRIES = {
  cli: 'main',
  index: 'index',
  'nx-task': 'nx-task',
  'nx-plugin': 'nx-plugin',
  'slurm-job': 'slurm-job',
  'serve-worker': 'serve-worker',
  'try-device': 'try-device',
};
/**
 * Native addons (canvas is Vega's optional one); parquetjs-lite, whose code fails in a module's strict mode; and
 * the AWS client, which is large and seldom loaded. package.json must list those that we load as dependencies.
 */
export const UNBUNDLED = ['onnxruntime-node', 'tokenizers', 'canvas', 'parquetjs-lite', '@aws-sdk/*'];
const LIBRARY_FOLDER = /^[^:]*node_modules\/(@[^/]+\/)?[^/]+/;
/** A run that began before a rebuild still needs the files that it began with. */
const KEEP_OLD_MS = 7 * 24 * 3600 * 1000;

/**
 * Imports a file of dist/, which is first brought up to date.
 * @param {string} file
 * @returns {Promise<unknown>}
 */
export async function loadBuilt(file) {
  await ensureBuilt();
  return import(pathToFileURL(join(DIST, file)).href);
}

export async function ensureBuilt() {
  if (!IS_CHECKOUT) return;
  const sources = digestSources();
  const manifest = join(DIST, 'build.json');
  if (!existsSync(manifest) || !readFileSync(manifest, 'utf8').includes(sources)) await build(sources);
}

/** Of all that the build reads. It goes by content, since a checkout or a copy can leave any time on a file. */
function digestSources() {
  const hash = createHash('sha256');
  const folders = ['scripts', ...readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}/src`)];
  const files = folders
    .filter((folder) => existsSync(join(ROOT, folder)))
    .flatMap((folder) => [
      `${folder}/../package.json`,
      ...readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map(
        (file) => `${folder}/${file}`,
      ),
    ])
    .filter((file) => /(?<!\.test)\.(ts|js|json)$/.test(file));
  // npm's record of what is installed, which package-lock.json may be ahead of.
  for (const file of [...files.sort(), 'tsconfig.json', 'node_modules/.package-lock.json']) {
    if (existsSync(join(ROOT, file))) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

/** @param {string} sources */
async function build(sources) {
  const { codeDigest, readVersion } = await import('./code-digest.js');
  const tasks = await (await import('./task-programs.js')).taskPrograms(ROOT);
  const commands = Object.entries(ENTRIES).map(([out, file]) => ({ out, in: `packages/cli/src/${file}.ts` }));
  // A task's file is named by its content, so that a digest can never be paired with a later build's code.
  const forTasks = await bundle(
    tasks.map(({ name }) => ({ out: name, in: `task:${name}` })),
    'task-[name]-[hash]',
    new Map(tasks.map(({ name, program }) => [`task:${name}`, program])),
  );
  const programs = await Promise.all(
    tasks.map(async ({ name, module, isDear }) => {
      const file = forTasks.entries.get(`made:task:${name}`);
      return /** @type {const} */ ([name, { file, ...(await codeDigest(ROOT, module, isDear)) }]);
    }),
  );
  const forCommands = await bundle(commands, '[name]');

  const manifest = {
    sources,
    version: readVersion(join(ROOT, 'package.json')),
    tasks: Object.fromEntries(programs),
    files: [...new Set([...forTasks.files, ...forCommands.files])].sort(),
    bundled: [...new Set([...forTasks.libraries, ...forCommands.libraries])].sort(),
  };
  replace(join(DIST, 'build.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  for (const file of readdirSync(DIST)) {
    const written = statSync(join(DIST, file), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - written > KEEP_OLD_MS) rmSync(join(DIST, file), { recursive: true, force: true });
  }
}

/**
 * Libraries are bundled too, where they can be: a process then starts from a few files, not hundreds.
 * @param {{ in: string, out: string }[]} entryPoints
 * @param {string} entryNames
 * @param {Map<string, string>} made the sources of the entries that are no files
 */
async function bundle(entryPoints, entryNames, made = new Map()) {
  const esbuild = await import('esbuild');
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints,
    entryNames,
    outdir: DIST,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: UNBUNDLED,
    // CommonJS libraries call require() for Node's own modules.
    banner: {
      js: "import { createRequire as newRequire } from 'node:module';\nconst require = newRequire(import.meta.url);",
    },
    plugins: [
      {
        name: 'made',
        setup(bundler) {
          bundler.onResolve({ filter: /^task:/ }, ({ path }) => ({ path, namespace: 'made' }));
          bundler.onLoad({ filter: /^/, namespace: 'made' }, ({ path }) => ({
            contents: made.get(path),
            resolveDir: ROOT,
          }));
        },
      },
    ],
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  mkdirSync(DIST, { recursive: true });
  // Entries come first in the list, and must be the last to appear.
  for (const { path, contents } of outputFiles.toReversed()) replace(path, contents);
  const outputs = Object.entries(metafile.outputs);
  return {
    /** Each entry's file in dist/. */
    entries: new Map(outputs.map(([file, { entryPoint }]) => [entryPoint, basename(file)])),
    files: outputs.map(([file]) => basename(file)),
    /** The folders of the libraries that went in. */
    libraries: Object.keys(metafile.inputs).flatMap((file) => LIBRARY_FOLDER.exec(file)?.[0] ?? []),
  };
}

/**
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
export function replace(path, contents) {
  const temporary = `${path}.${randomUUID()}.tmp`;
  writeFileSync(temporary, contents);
  renameSync(temporary, path);
}
