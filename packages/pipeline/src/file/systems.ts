import {
  type Control,
  defaultGrid,
  type History,
  type Input,
  INPUTS,
  type ModelName,
  MODELS,
  type PipelineFile,
  type Protocol,
  RECIPES,
  type Search,
  type SystemEntry,
  type Truncation,
  truncationOf,
  type WrittenTrainSettings,
} from '@threadwise/contracts';
import type { Point } from '@threadwise/train';
import { isFineTuned } from '../tasks.ts';
import { gridPoints } from './grid-points.ts';

/** The input that `controls:` ablates in each way. */
const CONTROLLED_INPUTS: Record<Control, Input> = {
  'shuffled-authors': 'tc+u',
  'shuffled-times': 'tc+t',
  'no-text': 'tc+u+t',
};

/** How a chain becomes an encoder's tokens. */
export interface Rendering {
  encoder: string;
  input: Input;
  maxTokens: number;
  truncation: Truncation;
}

export interface TrainedSystem {
  model: ModelName;
  name: string;
  protocol: Protocol;
  /** Nobody asked for it by name, so it is left out if the data cannot give its input. */
  optional: boolean;
  control: Control | null;
  /** The points of its grid. */
  points: Point[];
  /** For a fine-tuned encoder, or for a frozen one under a model that reads vectors. */
  rendering: Rendering | null;
  /** The user's own, in place of a frozen encoder's. */
  vectors: SystemEntry['vectors'];
  /** A fine-tuned encoder's search, without the keys that the system fixes. */
  search: Search | null;
}

export interface CombinedSystem {
  model: 'combined';
  name: string;
  members: TrainedSystem[];
  /** One run of all their seeds, in place of a run a seed. */
  ensemble: boolean;
}

/** One row of the results, with every setting resolved. */
export type System = TrainedSystem | CombinedSystem | { model: 'external'; name: string; files: string[] };

export function isTrained(system: System): system is TrainedSystem {
  return system.model !== 'external' && system.model !== 'combined';
}

export function isCrossValidated(system: System): boolean {
  return isTrained(system) && system.protocol === 'cross-validation';
}

/** Whether its models need the pretrained weights to predict. */
export function keepsEncoderFrozen({ model, rendering, points }: TrainedSystem): boolean {
  return rendering !== null && (!isFineTuned(model) || points.some((point) => 'adapterRank' in point));
}

/** In the order of the results: the n-gram row, the structure row, `inputs`, `controls`, `systems`. */
export function resolveSystems(file: PipelineFile): System[] {
  const byDefault = file.inputs === undefined && file.systems.length === 0;
  const inputs = byDefault ? INPUTS : (file.inputs ?? []);
  const controls = file.controls.map((control) => {
    const input = CONTROLLED_INPUTS[control];
    return { name: `${input} ${control}`, input, control };
  });
  const listed = [
    ...inputs.map((input) => resolveSystem(file, { name: input, input }, byDefault)),
    ...[...controls, ...file.systems].map((entry) => resolveSystem(file, entry)),
  ];
  const standard = (['ngram', 'structure'] as const).flatMap((model) => {
    const isMember = file.systems.some(({ combine }) => combine?.includes(model));
    // What is combined with an encoder must predict the same things.
    const head = isMember ? file.train.head : undefined;
    const row = resolveSystem(file, { name: model, model, head }, !isMember && file[model] !== true);
    // Scored on the validation split, it would be ranked against means over folds, and could win by luck.
    const isRanked = isCrossValidated(row) || !listed.some(isCrossValidated);
    const trainsNothing = file.ngram === false && !listed.some(isTrained);
    const wanted = file[model] ?? (isRanked && !trainsNothing);
    const hasOwn = listed.some((system) => isTrained(system) && system.model === model && !system.control);
    return wanted && !hasOwn && !listed.some(({ name }) => name === model) ? row : [];
  });
  const systems = [...standard, ...listed];
  const trained = systems.filter(isTrained);
  return systems.map((system) => {
    if (system.model !== 'combined') return system;
    const { combine } = file.systems.find(({ name, combine }) => combine && name === system.name)!;
    return {
      ...system,
      members: combine!.flatMap((member) => trained.find(({ name }) => name === member) ?? []),
    };
  });
}

/** The members of a combined system are left to `resolveSystems`. */
function resolveSystem(file: PipelineFile, entry: SystemEntry, optional = false): System {
  const { name, model = 'encoder', input = 'single', control = null, vectors } = entry;
  if (entry.predictions) return { model: 'external', name, files: [entry.predictions].flat() };
  if (entry.combine) return { model: 'combined', name, members: [], ensemble: entry.ensemble ?? false };
  const { encoder = file.encoder, maxTokens = file.maxTokens, recipe = file.recipe } = entry;
  const traits = MODELS[model];
  const hasEncoder = traits.reads === 'tokens' || (traits.reads === 'vectors' && !vectors);
  return {
    model,
    name,
    // The user's vectors are put in the order of the folds.
    protocol: vectors ? 'cross-validation' : (entry.protocol ?? file.protocol ?? traits.protocol),
    optional,
    control,
    rendering: hasEncoder ? { encoder, input, maxTokens, truncation: truncationOf(recipe) } : null,
    vectors,
    ...(isFineTuned(model) ? searchOf(file, entry) : { points: gridOf(model, entry), search: null }),
  };
}

function searchOf(file: PipelineFile, entry: SystemEntry): Pick<TrainedSystem, 'points' | 'search'> {
  const search = entry.search === false ? undefined : (entry.search ?? file.search);
  // What a system fixes in its own `train` is not searched by the pipeline's grid.
  const fixed = entry.search ? {} : (entry.train ?? {});
  const base = { ...RECIPES[entry.recipe ?? file.recipe], ...file.train, ...entry.train };
  const axes = Object.entries(search?.grid ?? {}).filter(([key]) => !(key in fixed));
  return {
    points: gridPoints<Omit<WrittenTrainSettings, 'adapter'> & Partial<WrittenTrainSettings>>(base, axes).map(
      ({ adapter, ...point }) => ({
        ...point,
        ...(adapter && { adapterRank: adapter.rank, adapterLayers: adapter.layers }),
      }),
    ),
    search: search ? { ...search, grid: Object.fromEntries(axes) } : null,
  };
}

function gridOf(model: ModelName, { head = 'relevance', grid, ...entry }: SystemEntry): Point[] {
  const { thresholds = MODELS[model].thresholds ?? 'fixed' } = entry;
  const axes = Object.entries(defaultGrid(model)).map(([key, values]): [string, unknown[]] => [
    key,
    grid?.[key] ?? values,
  ]);
  return gridPoints({ head }, axes).map((point) => ({ ...point, thresholds }));
}

/** Whether `resamples` or `bootstrapCurve` fits it again. They take dozens of fits to the pool's texts, so never a model of chains. */
export function isRefitted(system: System, by?: { systems?: string[] }): boolean {
  return (
    isTrained(system) &&
    isCrossValidated(system) &&
    ['characters', 'vectors'].includes(MODELS[system.model].reads) &&
    (by?.systems?.includes(system.name) ?? true)
  );
}

/** The settings that `bootstrapCurve` puts in place of a system's chosen ones. */
export function fixedOnCurve(
  { bootstrapCurve, systems }: PipelineFile,
  { name }: System,
): History['settings'] {
  const isSearched = systems.some((entry) => entry.name === name && entry.grid?.alpha);
  return bootstrapCurve?.alpha !== undefined && isSearched
    ? { alpha: bootstrapCurve.alpha, secondAlpha: null }
    : {};
}

export function seedList(seeds: PipelineFile['seeds']): number[] {
  return Array.isArray(seeds) ? seeds : Array.from({ length: seeds }, (_, i) => 100 * (i + 1));
}
