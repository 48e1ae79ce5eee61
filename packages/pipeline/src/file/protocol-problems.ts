import { defaultGrid, type ModelName, type PipelineFile, type SystemEntry } from '@threadwise/contracts';
import { suggest } from '@threadwise/texts';
import { slug } from '../graph/slug.ts';
import type { Problem } from './schema-problems.ts';
import { isRefitted, resolveSystems } from './systems.ts';

/** What is wrong in the `grid` of a system that is not fine-tuned. Paths start at its entry. */
export function gridKeyProblems(
  model: ModelName,
  { name, head, thresholds = 'fixed', grid = {} }: SystemEntry,
): Problem[] {
  const known = Object.keys(defaultGrid(model));
  const problems = Object.keys(grid)
    .filter((key) => !known.includes(key))
    .map((key) => ({
      path: ['grid', key],
      message: `the model ${model} has no setting \`${key}\`. Its grid takes: ${known.join(', ')}.`,
    }));
  if (head !== 'powerset') return problems;
  const idle = [
    ...(thresholds === 'fixed' ? [] : [['thresholds']]),
    ...['alpha', 'secondAlpha']
      .filter((key) => known.includes(key) && key in grid)
      .map((key) => ['grid', key]),
  ];
  return problems.concat(
    idle.map((path) => ({
      path,
      message: `"${name}" has the powerset head, on which \`${path.at(-1)!}\` has no effect. Remove it.`,
    })),
  );
}

/** What is wrong in the keys that name cross-validated systems, or subsets. */
export function protocolProblems(file: PipelineFile): Problem[] {
  const names = resolveSystems(file)
    .filter((system) => isRefitted(system))
    .map(({ name }) => name);
  const problems = (['resamples', 'bootstrapCurve'] as const).flatMap((key): Problem[] => {
    if (file[key] && names.length === 0) {
      return [
        {
          path: [key],
          message: `\`${key}\` needs a cross-validated system that is not fine-tuned, such as model: logistic. Add one.`,
        },
      ];
    }
    return (file[key]?.systems ?? []).flatMap((name, i) => {
      const message = `"${name}" is not a cross-validated system that is quick to fit. ${suggest(name, names)}`;
      return names.includes(name) ? [] : [{ path: [key, 'systems', i], message }];
    });
  });
  return [...problems, ...subsetProblems(file)];
}

function subsetProblems({ subsets, data }: PipelineFile): Problem[] {
  if (!subsets) return [];
  const problems: Problem[] = [];
  if (data.subset !== undefined) {
    const message =
      'both `subsets` and data.subset are set. Remove one, or set `subsets: null` to undo an extended file.';
    problems.push({ path: ['data', 'subset'], message });
  }
  const folders = subsets.map(({ name }) => slug(name));
  subsets.forEach(({ name }, i) => {
    if (folders.indexOf(folders[i]!) < i)
      problems.push({ path: ['subsets', i], message: `the subset "${name}" is listed twice. Remove one.` });
  });
  if (!subsets.some(({ inMean }) => inMean))
    problems.push({
      path: ['subsets'],
      message: 'no subset counts in the mean. Remove one `inMean: false`.',
    });
  return problems;
}
