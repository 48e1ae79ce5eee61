import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { chooseDevice, findCudaSetup } from '@threadwise/autograd';
import { type DataSettings, type DataSummary, isUserError, SPLITS, UserError } from '@threadwise/contracts';
import { balancedSeed, type Data, readData, smallSplitWarnings } from '@threadwise/ingest';
import { loadPipeline, mayBeGlob, pipelinePath } from '@threadwise/pipeline';
import { locateData } from '@threadwise/readers';
import { checkDevice, hasBf16 } from '../device-checks.ts';
import { display, printable, printResult } from '../display.ts';
import { describeCost, makePlan } from '../plan.ts';
import { builtPrograms } from '../programs.ts';
import { needsMultilingual } from './language.ts';
import { type Choices, chooseSettings, pipelineText } from './pipeline-text.ts';
import { isWorkspace, writeWorkspace } from './workspace-files.ts';

const DEMO = 'demo';

interface InitOptions {
  data?: string;
  format?: DataSettings['format'];
  subset?: string;
  encoder?: string;
  install: boolean;
}

/** Makes a workspace, or adds a pipeline to one. It overwrites nothing. */
export async function init(folder: string, options: InitOptions): Promise<void> {
  const { format, subset } = options;
  if (options.data === undefined && (format ?? subset) !== undefined)
    throw new UserError(`--${format ? 'format' : 'subset'} describes your data. Name that with --data.`);
  const root = resolve(folder);
  const threadwise = dirname(builtPrograms().folder);
  const name = options.data === undefined ? DEMO : pipelineName(resolve(options.data), subset);
  const file = pipelinePath(root, name);
  if (existsSync(file))
    throw new UserError(`${file} exists already. Edit it, or rename it and run this again.`);
  const isNew = !isWorkspace(root);

  const demo = loadPipeline(threadwise, DEMO);
  const choices =
    options.data === undefined ? demo : await fitTo({ path: resolve(options.data), format, subset });
  const encoder = options.encoder ?? choices.encoder;
  const dataPath = choices === demo ? join(root, relative(threadwise, demo.data.path)) : choices.data.path;
  const text = pipelineText(
    {
      ...choices,
      data: { ...choices.data, path: fromWorkspace(root, dataPath) },
      encoder: existsSync(encoder) ? fromWorkspace(root, resolve(encoder)) : encoder,
    },
    root === threadwise ? '..' : '../node_modules/threadwise',
  );

  makeFolder(dirname(file));
  if (isNew) writeWorkspace(root, threadwise);
  if (choices === demo) cpSync(demo.data.path, dataPath, { force: false });
  writeFileSync(file, text);
  display.print(`Wrote ${printable(file)}.`);
  if (isNew && options.install) install(root);

  const place = root === resolve() ? '' : ` in ${printable(folder)}`;
  process.chdir(root);
  await printResult(await describeRun(name));
  await printResult(
    [
      `To start it${place}:`,
      ...(isNew && !options.install ? ['  npm install'] : []),
      `  npx nx run pipeline:${name}`,
    ].join('\n'),
  );
}

/** After the file, or for a glob its folder, and the subset, as a word that needs no quotes in a shell. */
function pipelineName(path: string, subset = ''): string {
  if (mayBeGlob(path)) return pipelineName(dirname(path), subset);
  const stem = basename(path).replace(/(\.\w+)?(\.gz)?$/i, '');
  return `${stem} ${subset}`.match(/[\p{L}\p{M}\p{N}_]+/gu)?.join('-') ?? 'experiment';
}

/** Data that cannot be read still gets a pipeline file, since the remedy is often a setting in it. */
async function fitTo(given: DataSettings): Promise<Choices> {
  const { seed, summary: first, multilingual } = await survey(given);
  if (multilingual)
    display.print('Much of the text does not seem to be English, so it needs a multilingual encoder.');
  const data: DataSettings = seed === undefined ? given : { ...given, split: { method: 'hashed', seed } };
  const summary = seed ? (await tryReading(data))?.summary : first;
  if (summary) for (const warning of smallSplitWarnings(summary)) display.warn(warning);
  const { device } = await chooseDevice('auto');
  const bf16 =
    device === 'cuda' && hasBf16(await findCudaSetup()) && (await checkDevice(device, 'bf16')).passed;
  return chooseSettings(data, summary, device, { bf16, multilingual });
}

/** Data with splits of its own gets no seed. Nor does data with no items, whose labels may yet bring splits. */
async function survey(
  data: DataSettings,
): Promise<{ summary?: DataSummary; seed?: number; multilingual?: boolean }> {
  const read = await tryReading(data);
  if (!read) return {};
  const { summary } = read;
  const isHashed =
    summary.splitMethod === 'hashed' && SPLITS.some((split) => summary.splits[split].items > 0);
  const texts = SPLITS.flatMap((split) => read.splits[split].messages.map(({ text }) => text));
  return { summary, seed: isHashed ? balancedSeed(read) : undefined, multilingual: needsMultilingual(texts) };
}

async function tryReading(data: DataSettings): Promise<Data | undefined> {
  const passOver = (error: unknown): undefined => {
    if (!isUserError(error)) throw error;
  };
  const source = await (existsSync(data.path) ? locateData(data).catch(passOver) : locateData(data));
  return source && readData(source, { allowUnlabelled: true }).catch(passOver);
}

/** Relative for what lies in the workspace, and so moves with it. */
function fromWorkspace(root: string, path: string): string {
  const inside = relative(root, path);
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : `./${inside.replaceAll(sep, '/')}`;
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new UserError(
      `The folder ${path} cannot be made: ${(error as Error).message}. Choose another place.`,
    );
  }
}

function install(root: string): void {
  display.print('Installing threadwise and Nx there...');
  const { status } = spawnSync('npm install --no-audit --no-fund --loglevel=error', {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) {
    throw new UserError(
      `The workspace is made, but npm failed. Mend that, and run "npm install" in ${root}.`,
    );
  }
}

async function describeRun(name: string): Promise<string> {
  try {
    const { tasks } = await makePlan(name, { until: 'report', measure: true });
    const runs = tasks.filter(({ kind, tokens }) => kind === 'train' && tokens > 0).length;
    const onEncoder = tasks.filter(({ tokens }) => tokens > 0);
    return `The pipeline ${name} fine-tunes ${runs} models: ${describeCost(onEncoder)}`;
  } catch (error) {
    if (!isUserError(error)) throw error;
    throw new UserError(
      `${error.message}\nThe workspace is made, and the settings are in pipelines/${name}.yaml. ` +
        `Once this is mended, run "npx threadwise plan ${name}" there.`,
    );
  }
}
