import {
  type Control,
  type Input,
  INPUTS,
  type PipelineFile,
  RECIPES,
  type Search,
  type SystemEntry,
  type TrainSettings,
} from '@threadwise/contracts';
import {
  type CrossValidatedSystem,
  isCrossValidated,
  resolveCrossValidated,
} from './cross-validated-systems.ts';
import { gridPoints } from './grid-points.ts';

/** The input that `controls:` spoils in each way. */
const CONTROLLED_INPUTS: Record<Control, Input> = {
  'shuffled-authors': 'tc+u',
  'shuffled-times': 'tc+t',
  'no-text': 'tc+u+t',
};

export interface EncoderSystem {
  model: 'encoder';
  name: string;
  /** Nobody asked for it by name, so it is left out if the data cannot give its input. */
  optional: boolean;
  input: Input;
  control: Control | null;
  encoder: string;
  maxTokens: number;
  /** The points of its grid; a single one without a search. */
  candidates: TrainSettings[];
  /** The search in force, without the keys that the system fixes. */
  search: Search | null;
}

/** One row of the results, with every setting resolved. */
export type System =
  | EncoderSystem
  | CrossValidatedSystem
  | { model: 'ngram'; name: string }
  | { model: 'external'; name: string; files: string[] };

/** In the order of the results: the n-gram row, `inputs`, `controls`, `systems`. */
export function resolveSystems(file: PipelineFile): System[] {
  const byDefault = file.inputs === undefined && file.systems.length === 0;
  const inputs = byDefault ? INPUTS : (file.inputs ?? []);
  // Scored on the validation split, it would be ranked against means over folds, and could win by luck.
  const wantsNgram = file.ngram ?? !file.systems.some(isCrossValidated);
  const standardRow = wantsNgram && !file.systems.some(({ model }) => model === 'ngram');
  const controls = file.controls.map((control) => {
    const input = CONTROLLED_INPUTS[control];
    return { name: `${input} ${control}`, input, control };
  });
  return [
    ...(standardRow ? [{ model: 'ngram', name: 'ngram' } as const] : []),
    ...inputs.map((input) => resolveSystem(file, { name: input, input }, byDefault)),
    ...[...controls, ...file.systems].map((entry) => resolveSystem(file, entry, false)),
  ];
}

function resolveSystem(file: PipelineFile, entry: SystemEntry, optional: boolean): System {
  const { name } = entry;
  if (entry.predictions) return { model: 'external', name, files: [entry.predictions].flat() };
  if (entry.model === 'ngram') return { model: 'ngram', name };
  if (isCrossValidated(entry)) return resolveCrossValidated(file, entry);

  const search = entry.search === false ? undefined : (entry.search ?? file.search);
  // What a system fixes in its own `train` is not searched by the pipeline's grid.
  const fixed = entry.search ? {} : (entry.train ?? {});
  const base = { ...RECIPES[entry.recipe ?? file.recipe], ...file.train, ...entry.train };
  const axes = Object.entries(search?.grid ?? {}).filter(([key]) => !(key in fixed));
  return {
    model: 'encoder',
    name,
    optional,
    input: entry.input!,
    control: entry.control ?? null,
    encoder: entry.encoder ?? file.encoder,
    maxTokens: entry.maxTokens ?? file.maxTokens,
    candidates: gridPoints<TrainSettings>(base, axes),
    search: search ? { ...search, grid: Object.fromEntries(axes) } : null,
  };
}

export function seedList(seeds: PipelineFile['seeds']): number[] {
  return Array.isArray(seeds) ? seeds : Array.from({ length: seeds }, (_, i) => 100 * (i + 1));
}
