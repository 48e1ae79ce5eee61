import {
  type Control,
  DUMMY_NAMES,
  INPUT_NEEDS,
  INPUTS,
  type PipelineFile,
  type SystemEntry,
} from '@threadwise/contracts';
import type { Problem } from './schema-problems.ts';
import { resolveSystems } from './systems.ts';
import { suggest } from './workspace.ts';

const MAX_GRID_POINTS = 1000;

/** A control needs an input with one of these in it: something to shuffle, or to read in place of the text. */
const SPOILS: Record<Control, readonly string[]> = {
  'shuffled-authors': ['authors'],
  'shuffled-times': ['times'],
  'no-text': ['authors', 'times'],
};

/** What is wrong between the keys of a file in which each key is valid. */
export function systemProblems(file: PipelineFile): Problem[] {
  const problems = [...gridProblems(file, []), ...file.systems.flatMap(entryProblems)];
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
  return problems;
}

function entryProblems(entry: SystemEntry, index: number): Problem[] {
  const { name, input, control } = entry;
  const at = (key: string, message: string) => ({ path: ['systems', index, key], message });
  if (entry.predictions || entry.model === 'ngram') {
    const [own, what] = entry.predictions
      ? ['predictions', 'a file of predictions']
      : ['model', 'an n-gram model'];
    return Object.keys(entry)
      .filter((key) => key !== 'name' && key !== own)
      .map((key) => at(key, `"${name}" is ${what}, on which \`${key}\` has no effect. Remove it.`));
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
  return gridProblems(entry, ['systems', index]);
}

function gridProblems({ search }: Pick<SystemEntry, 'search'>, path: Problem['path']): Problem[] {
  const points = search ? Object.values(search.grid).reduce((product, { length }) => product * length, 1) : 1;
  if (points <= MAX_GRID_POINTS) return [];
  const message = `the grid has ${points} points, and the limit is ${MAX_GRID_POINTS}. List fewer values.`;
  return [{ path: [...path, 'search', 'grid'], message }];
}
