import {
  type Control,
  DUMMY_NAMES,
  GRIDS,
  INPUT_NEEDS,
  INPUTS,
  type PipelineFile,
  type SystemEntry,
} from '@threadwise/contracts';
import { suggest } from '../workspace.ts';
import { isCrossValidated } from './cross-validated-systems.ts';
import { crossValidatedProblems, protocolProblems } from './protocol-problems.ts';
import type { Problem } from './schema-problems.ts';
import { resolveSystems, seedList, type System } from './systems.ts';

const MAX_GRID_POINTS = 1000;

/** A control needs an input with one of these in it: something to shuffle, or to read in place of the text. */
const SPOILS: Record<Control, readonly string[]> = {
  'shuffled-authors': ['authors'],
  'shuffled-times': ['times'],
  'no-text': ['authors', 'times'],
};

const CROSS_VALIDATED = ['model', 'head', 'thresholds', 'grid'];

/** What a message calls each kind of system, and the keys that it reads besides its name. */
const KINDS = {
  predictions: { what: 'a file of predictions', keys: ['predictions'] },
  encoder: {
    what: 'a fine-tuned encoder',
    keys: ['model', 'input', 'control', 'encoder', 'recipe', 'train', 'maxTokens', 'search'],
  },
  ngram: { what: 'an n-gram model', keys: ['model'] },
  logistic: { what: 'a logistic regression', keys: CROSS_VALIDATED },
  fasttext: { what: 'a fastText model', keys: CROSS_VALIDATED },
  mtl: { what: 'an MTL net', keys: [...CROSS_VALIDATED, 'encoder', 'maxTokens'] },
  vectors: { what: 'an MTL net on your vectors', keys: [...CROSS_VALIDATED, 'vectors'] },
};

/** What is wrong between the keys of a file in which each key is valid. */
export function systemProblems(file: PipelineFile): Problem[] {
  const problems = [
    ...gridProblems(file.search?.grid, ['search', 'grid']),
    ...file.systems.flatMap(entryProblems),
    ...protocolProblems(file),
  ];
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
  return [...problems, ...systems.flatMap((system) => scheduleProblems(file, system))];
}

/** A rate that rises or falls needs a last step. No recipe has such a rate without one, so a key of the file is always the cause. */
function scheduleProblems(file: PipelineFile, system: System): Problem[] {
  if (system.model !== 'encoder') return [];
  const point = system.candidates.find(
    ({ maxEpochs, schedule, warmup }) => maxEpochs === null && (schedule !== 'constant' || warmup > 0),
  );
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

function entryProblems(entry: SystemEntry, index: number): Problem[] {
  const { name, input, control } = entry;
  const at = (key: string, message: string) => ({ path: ['systems', index, key], message });
  const { model = 'encoder' } = entry;
  const kind = entry.predictions ? 'predictions' : model === 'mtl' && entry.vectors ? 'vectors' : model;
  const { what, keys } = KINDS[kind];
  const idle = Object.keys(entry)
    .filter((key) => key !== 'name' && !keys.includes(key))
    .map((key) =>
      kind === 'encoder' && (key === 'head' || key === 'thresholds')
        ? at(key, `"${name}" is ${what}, so \`${key}\` belongs under its \`train\`. Move it there.`)
        : at(key, `"${name}" is ${what}, on which \`${key}\` has no effect. Remove it.`),
    );
  if (idle.length > 0 || kind === 'predictions' || kind === 'ngram') return idle;
  if (isCrossValidated(entry)) {
    const problems = [
      ...crossValidatedProblems(entry),
      ...gridProblems({ ...GRIDS[entry.model], ...entry.grid }, ['grid']),
    ];
    return problems.map(({ path, message }) => ({ path: ['systems', index, ...path], message }));
  }
  if (!input) return [at('input', `"${name}" needs an \`input\`, one of: ${INPUTS.join(', ')}.`)];
  const fitting = INPUTS.filter(
    (one) => !control || INPUT_NEEDS[one].some((f) => SPOILS[control].includes(f)),
  );
  if (!fitting.includes(input)) {
    return [
      at('control', `${String(control)} does not apply to ${input}. Use one of: ${fitting.join(', ')}.`),
    ];
  }
  return gridProblems(entry.search ? entry.search.grid : undefined, ['systems', index, 'search', 'grid']);
}

function gridProblems(
  grid: Record<string, readonly unknown[]> | undefined,
  path: Problem['path'],
): Problem[] {
  const points = Object.values(grid ?? {}).reduce((product, { length }) => product * length, 1);
  if (points <= MAX_GRID_POINTS) return [];
  const message = `the grid has ${points} points, and the limit is ${MAX_GRID_POINTS}. List fewer values.`;
  return [{ path, message }];
}
