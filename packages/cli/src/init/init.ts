import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { chooseDevice, findCudaSetup } from '@threadwise/autograd';
import {
  DATA_PATH_KEYS,
  type DataSettings,
  type DataSummary,
  isUserError,
  overruled,
  SPLITS,
  UserError,
} from '@threadwise/contracts';
import { balancedSeed, type Data, readData, smallSplitWarnings } from '@threadwise/ingest';
import { loadPipeline, mayBeGlob, pipelinePath } from '@threadwise/pipeline';
import { locateData } from '@threadwise/readers';
import { type DataFlags, settingsOfFlags } from '../data-flags.ts';
import { checkDevice, hasBf16 } from '../device-checks.ts';
import { display, printable, printResult } from '../display.ts';
import { describeCost, makePlan } from '../plan.ts';
import { builtPrograms } from '../programs.ts';
import { asDraft, isDraft } from './draft.ts';
import { needsMultilingual } from './language.ts';
import { type Choices, chooseSettings, pipelineText } from './pipeline-text.ts';
import { isWorkspace, writeWorkspace } from './workspace-files.ts';

const DEMO = 'demo';

interface InitOptions extends DataFlags {
  data?: string;
  encoder?: string;
  install: boolean;
}

/** Makes a workspace, or adds a pipeline to one. It overwrites nothing but its own draft for data that it could not read. */
export async function init(folder: string, options: InitOptions): Promise<void> {
  const flags = settingsOfFlags(options);
  const flag = (['format', 'subset', 'column', 'set'] as const).find((name) => options[name] !== undefined);
  if (options.data === undefined && flag)
    throw new UserError(`--${flag} describes your data. Name that with --data.`);
  const root = resolve(folder);
  const threadwise = dirname(builtPrograms().folder);
  const name = options.data === undefined ? DEMO : pipelineName(resolve(options.data), flags.subset);
  const file = pipelinePath(root, name);
  const draft =
    existsSync(file) && isDraft(readFileSync(file, 'utf8')) ? loadPipeline(root, name) : undefined;
  if (existsSync(file) && !draft)
    throw new UserError(`${file} exists already. Edit it, or rename it and run this again.`);
  const isNew = !isWorkspace(root);

  const demo = loadPipeline(threadwise, DEMO);
  const choices: Choices & { isDraft?: boolean } =
    options.data === undefined
      ? demo
      : await fitTo({
          ...overruled<Partial<DataSettings>>(draft?.data ?? {}, flags),
          path: resolve(options.data),
        });
  const encoder = options.encoder ?? choices.encoder;
  const data =
    choices === demo
      ? { ...demo.data, path: join(root, relative(threadwise, demo.data.path)) }
      : choices.data;
  const paths = DATA_PATH_KEYS.flatMap((key) =>
    data[key] === undefined ? [] : [[key, fromWorkspace(root, data[key])] as const],
  );
  const text = pipelineText(
    {
      ...choices,
      data: { ...data, ...Object.fromEntries(paths) },
      encoder: existsSync(encoder) ? fromWorkspace(root, resolve(encoder)) : encoder,
    },
    root === threadwise ? '..' : '../node_modules/threadwise',
  );

  makeFolder(dirname(file));
  if (isNew) writeWorkspace(root, threadwise);
  if (choices === demo) cpSync(demo.data.path, data.path, { force: false });
  writeFileSync(file, choices.isDraft ? asDraft(text) : text);
  display.print(`Wrote ${printable(file)}.`);
  if (isNew && options.install) install(root);

  const place = root === resolve() ? '' : ` in ${printable(folder)}`;
  process.chdir(root);
  await printResult(await describeRun(name, choices.isDraft));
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
  const stem = basename(path).replace(/(\.\w+)?(\.gz|\.zst)?$/i, '');
  return `${stem} ${subset}`.match(/[\p{L}\p{M}\p{N}_]+/gu)?.join('-') ?? 'experiment';
}

/** Data that cannot be read still gets a pipeline file, since the remedy is often a setting in it. */
async function fitTo(given: DataSettings): Promise<Choices & { isDraft: boolean }> {
  const { seed, summary: first, multilingual } = await survey(given);
  if (multilingual)
    display.print('Much of the text does not seem to be English, so it needs a multilingual encoder.');
  const data: DataSettings =
    seed === undefined || given.split ? given : { ...given, split: { method: 'hashed', seed } };
  const summary = seed ? (await tryReading(data))?.summary : first;
  if (summary) for (const warning of smallSplitWarnings(summary)) display.warn(warning);
  const { device } = await chooseDevice('auto');
  const bf16 =
    device === 'cuda' && hasBf16(await findCudaSetup()) && (await checkDevice(device, 'bf16')).passed;
  const isUnread = !summary || SPLITS.every((split) => summary.splits[split].items === 0);
  return { ...chooseSettings(data, summary, device, { bf16, multilingual }), isDraft: isUnread };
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

async function describeRun(name: string, isUnread = false): Promise<string> {
  try {
    const { tasks } = await makePlan(name, { until: 'report', measure: true });
    const runs = tasks.filter(({ kind, tokens }) => kind === 'train' && tokens > 0).length;
    const onEncoder = tasks.filter(({ tokens }) => tokens > 0);
    return `The pipeline ${name} fine-tunes ${runs} models: ${describeCost(onEncoder)}`;
  } catch (error) {
    if (!isUserError(error)) throw error;
    throw new UserError(
      `${error.message}\nThe workspace is made, and the settings are in pipelines/${name}.yaml. ` +
        (isUnread
          ? 'Mend this under `data:` there, or with flags, and run init again: it then fits the other settings to the data.'
          : `Once this is mended, run "npx threadwise plan ${name}" there.`),
    );
  }
}
