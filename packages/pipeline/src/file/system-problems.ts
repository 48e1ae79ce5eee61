import {
  canAblate,
  defaultGrid,
  DUMMY_NAMES,
  INPUT_FORM,
  MODELS,
  type ModelTraits,
  NAMED_INPUTS,
  type PipelineFile,
  type SystemEntry,
  type TrainSettings,
} from '@threadwise/contracts';
import { suggest } from '@threadwise/texts';
import { isFineTuned } from '../tasks.ts';
import { combineProblems } from './combine-problems.ts';
import { gridKeyProblems, protocolProblems } from './protocol-problems.ts';
import type { Problem } from './schema-problems.ts';
import { isCrossValidated, isTrained, resolveSystems, seedList, type System } from './systems.ts';

const MAX_GRID_POINTS = 1000;

const OF_A_GRID = ['model', 'head', 'thresholds', 'grid'];

/** The keys that a system reads besides its name, by what its model reads. */
const KEYS: Record<ModelTraits['reads'], string[]> = {
  tokens: ['model', 'protocol', 'input', 'control', 'encoder', 'recipe', 'train', 'maxTokens', 'search'],
  characters: [...OF_A_GRID, 'protocol'],
  vectors: [...OF_A_GRID, 'protocol', 'encoder', 'maxTokens'],
  structure: [...OF_A_GRID, 'protocol', 'control'],
};

function describeEntry({ model = 'encoder', predictions, vectors, combine }: SystemEntry): {
  what: string;
  keys: string[];
} {
  if (predictions) return { what: 'a file of predictions', keys: ['predictions'] };
  if (combine) return { what: 'made of other systems', keys: ['combine', 'ensemble'] };
  const { what, reads } = MODELS[model];
  return vectors && reads === 'vectors'
    ? { what: `${what} on your vectors`, keys: [...OF_A_GRID, 'vectors'] }
    : { what, keys: KEYS[reads] };
}

/** What is wrong between the keys of a file in which each key is valid. */
export function systemProblems(file: PipelineFile): Problem[] {
  const problems = [
    ...gridProblems(file.search?.grid, ['search', 'grid']),
    ...file.systems.flatMap(entryProblems),
  ];
  if (problems.length === 0) problems.push(...protocolProblems(file));
  if (problems.length > 0) return problems;

  const systems = resolveSystems(file);
  const names = [...DUMMY_NAMES, ...systems.map(({ name }) => name)];
  file.systems.forEach(({ name }, i) => {
    if (names.indexOf(name) >= names.length - file.systems.length + i) return;
    problems.push({
      path: ['systems', i, 'name'],
      message: `another row is named "${name}". Rename this one.`,
    });
  });
  if (systems.length === 0) {
    problems.push({ path: ['inputs'], message: 'there is nothing to run. List an input or a system.' });
  }
  const { baseline } = file.significance;
  if (baseline !== null && !names.includes(baseline)) {
    const message = `the baseline "${baseline}" is not a system. ${suggest(baseline, names)}`;
    problems.push({ path: ['significance', 'baseline'], message });
  }
  const seeds = seedList(file.seeds).length;
  if (file.bestOf !== null && file.bestOf > seeds) {
    const message = `bestOf is ${file.bestOf}, but the number of seeds is ${seeds}. Lower it, set it to null, or add seeds.`;
    problems.push({ path: ['bestOf'], message });
  }
  if (file.curve?.shares.every((share) => share === 1)) {
    const message = 'a curve needs a share below 1. Add one, or remove `curve`.';
    problems.push({ path: ['curve', 'shares'], message });
  }
  const { alpha, bootstrapRounds } = file.significance;
  if (bootstrapRounds < 2 / alpha) {
    const message =
      `an interval at the level ${alpha} needs at least ${Math.ceil(2 / alpha)} resamples. ` +
      'Raise significance.bootstrapRounds or significance.alpha.';
    problems.push({ path: ['significance', 'alpha'], message });
  }
  return [
    ...problems,
    ...combineProblems(file, systems),
    ...systems.flatMap((system) => scheduleProblems(file, system)),
    ...systems.flatMap((system) => precisionProblems(file, system)),
  ];
}

/** A rate that rises or falls needs a last step, and so does a fold, which has no validation items to stop by. */
function scheduleProblems(file: PipelineFile, system: System): Problem[] {
  if (!isTrained(system) || !isFineTuned(system.model)) return [];
  const endless = (system.points as TrainSettings[]).filter(({ maxEpochs }) => maxEpochs === null);
  if (isCrossValidated(system) && (endless.length > 0 || system.search?.halving)) {
    const message = `"${system.name}" is cross-validated, and so stops at its last epoch alone. ${endless.length > 0 ? 'Set train.maxEpochs' : 'Leave out search.halving'}.`;
    const index = file.systems.findIndex(({ name, protocol }) => name === system.name && protocol);
    return [{ path: index < 0 ? ['protocol'] : ['systems', index, 'protocol'], message }];
  }
  // No recipe has such a rate without a last step, so a key of the file is the cause.
  const point = endless.find(({ schedule, warmup }) => schedule !== 'constant' || warmup > 0);
  if (!point) return [];
  const { schedule, warmup } = point;
  const keys = [
    'maxEpochs',
    ...(warmup > 0 ? ['warmup'] : []),
    ...(schedule === 'constant' ? [] : ['schedule']),
  ];

  const index = file.systems.findIndex(({ name }) => name === system.name);
  const placesIn = ({ search, train }: Pick<SystemEntry, 'search' | 'train'>, path: Problem['path']) => [
    ...keys
      .filter((key) => search && key in search.grid && key in (system.search?.grid ?? {}))
      .map((key) => [...path, 'search', 'grid', key]),
    ...keys.filter((key) => train && key in train).map((key) => [...path, 'train', key]),
  ];
  const [path] = [...placesIn(file.systems[index] ?? {}, ['systems', index]), ...placesIn(file, [])];
  const message =
    `${index < 0 ? 'training' : `"${system.name}"`} has no maxEpochs, which a warm-up or a linear schedule needs. ` +
    'Set maxEpochs, or set schedule to constant and warmup to 0.';
  return [{ path: path!, message }];
}

function precisionProblems(file: PipelineFile, system: System): Problem[] {
  if (
    !isTrained(system) ||
    system.points.every((point) => point.precision !== 'int8' || 'adapterRank' in point)
  )
    return [];
  const index = file.systems.findIndex(({ name, train }) => name === system.name && train);
  const message = `${index < 0 ? 'training' : `"${system.name}"`} has precision: int8, which needs a frozen encoder. Set adapter: { rank: 8 }, or precision: fp32.`;
  return [{ path: [...(index < 0 ? [] : ['systems', index]), 'train', 'precision'], message }];
}

function entryProblems(entry: SystemEntry, index: number): Problem[] {
  const { name, input, control } = entry;
  const at = (key: string, message: string) => ({ path: ['systems', index, key], message });
  const { model = 'encoder' } = entry;
  const { what, keys } = describeEntry(entry);
  const idle = Object.keys(entry)
    .filter((key) => key !== 'name' && !keys.includes(key))
    .map((key) =>
      keys.includes('train') && (key === 'head' || key === 'thresholds')
        ? at(key, `"${name}" is ${what}, so \`${key}\` belongs under its \`train\`. Move it there.`)
        : at(key, `"${name}" is ${what}, on which \`${key}\` has no effect. Remove it.`),
    );
  if (idle.length > 0 || entry.predictions || entry.combine) return idle;
  if (model === 'structure' && control === 'no-text')
    return [at('control', `"${name}" reads no text anyway. Remove the control.`)];
  if (!isFineTuned(model)) {
    const problems = [
      ...gridKeyProblems(model, entry),
      ...gridProblems({ ...defaultGrid(model), ...entry.grid }, ['grid']),
    ];
    return problems.map(({ path, message }) => ({ path: ['systems', index, ...path], message }));
  }
  if (!input) return [at('input', `"${name}" needs an \`input\`: ${INPUT_FORM}.`)];
  if (control && !canAblate(control, input)) {
    const fitting = NAMED_INPUTS.filter((one) => canAblate(control, one));
    return [at('control', `${control} does not apply to ${input}. Use one of: ${fitting.join(', ')}.`)];
  }
  return gridProblems(entry.search ? entry.search.grid : undefined, ['systems', index, 'search', 'grid']);
}

function gridProblems(
  grid: Record<string, readonly unknown[] | undefined> | undefined,
  path: Problem['path'],
): Problem[] {
  const points = Object.values(grid ?? {}).reduce((product, values) => product * (values?.length ?? 1), 1);
  if (points <= MAX_GRID_POINTS) return [];
  const message = `the grid has ${points} points, and the limit is ${MAX_GRID_POINTS}. List fewer values.`;
  return [{ path, message }];
}
