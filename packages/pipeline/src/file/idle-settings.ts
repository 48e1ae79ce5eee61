import { isDeepStrictEqual } from 'node:util';
import { type Labelling, type PipelineFile, RECIPES, type TrainSettings } from '@threadwise/contracts';
import { isFineTuned } from '../tasks.ts';
import type { KeyPath } from './pipeline-layers.ts';
import { nameOf, type Problem } from './schema-problems.ts';
import {
  fixedOnCurve,
  isCrossValidated,
  isRefitted,
  isTrained,
  resolveSystems,
  type System,
  type TrainedSystem,
} from './systems.ts';

type Task = Labelling['task'];
type Head = TrainSettings['head'];

/** A key that a file sets, with the systems that it reaches, and why there may be none. */
interface Setting {
  path: KeyPath;
  readers: TrainedSystem[];
  unread: string;
}

interface Use {
  /** What a system that has no use for the key does in any case. */
  neutral: unknown;
  applies: (task: Task, head: Head) => boolean;
  to: string;
}

const hasOneSoftmax = (task: Task, head: Head) => task === 'single-label' || head === 'powerset';

/** The keys that only some tasks and heads have a use for, as in `settle` of the models package. */
const USES: Partial<Record<PropertyKey, Use>> = {
  head: { neutral: 'relevance', applies: (task) => task !== 'single-label', to: 'several labels or targets' },
  output: { neutral: 'logits', applies: hasOneSoftmax, to: 'a single label, or the powerset head' },
  alpha: {
    neutral: 0,
    applies: (task, head) => !hasOneSoftmax(task, head),
    to: 'several labels or targets, with the relevance head',
  },
  secondAlpha: {
    neutral: null,
    applies: (task, head) => task === 'multi-target' && head === 'relevance',
    to: 'two targets, with the relevance head',
  },
  thresholds: {
    neutral: 'fixed',
    applies: (task, head) => task === 'multilabel' && head === 'relevance',
    to: 'sets of labels, with the relevance head',
  },
};

/** A file cut down to the n-gram row may keep its encoder's settings, but not those that could be taken for that row's. */
const OF_ANY_MODEL = ['sampling', 'head', 'thresholds', 'alpha', 'secondAlpha'];

/**
 * The settings that would change no result on data of this task. One that only says what is in force in any of
 * `givens` (the defaults, and what the file extends) is not among them.
 */
export function idleSettings(file: PipelineFile, givens: PipelineFile[], task: Task): Problem[] {
  const fromRecipe = ({ recipe = file.recipe }) => ({ train: { adapter: null, ...RECIPES[recipe] } });
  const inForce = [...givens, { ...fromRecipe(file), systems: file.systems.map(fromRecipe) }];
  return settingsOf(file).flatMap(({ path, readers, unread }) => {
    const value = valueAt(file, path);
    if (inForce.some((given) => isDeepStrictEqual(valueAt(given, path), value))) return [];
    const use = USES[path.at(-1)!];
    if (use && [value].flat().every((one) => one === use.neutral)) return [];
    if (readers.flatMap(({ points }) => points).some(({ head }) => use?.applies(task, head) ?? true))
      return [];
    const why = use && readers.length > 0 ? `it applies only to ${use.to}` : unread;
    return { path, message: `${nameOf(path)} has no effect: ${why}. Remove it.` };
  });
}

function settingsOf(file: PipelineFile): Setting[] {
  const systems = resolveSystems(file).filter(isTrained);
  const encoders = systems.filter(({ model }) => isFineTuned(model));
  const crossValidated = systems.filter(isCrossValidated);
  const entryOf = ({ name }: System) => file.systems.find((entry) => entry.name === name);
  const searches = (key: string) => (system: TrainedSystem) => key in (system.search?.grid ?? {});
  const overridden = 'every system sets its own, or searches it';
  const noEncoder = encoders.length > 0 ? overridden : 'it is for fine-tuned encoders, and there is none';
  const isCutDown = systems.every(({ model }) => model === 'ngram' || model === 'structure');

  const setting = (path: KeyPath, readers: TrainedSystem[], unread = noEncoder): Setting => ({
    path,
    readers,
    unread,
  });
  const each = (path: KeyPath, readersOf: (key: string) => TrainedSystem[], unread?: string) =>
    Object.keys(valueAt(file, path) ?? {}).map((key) => setting([...path, key], readersOf(key), unread));
  const inheriting = (key: 'encoder' | 'recipe' | 'maxTokens' | 'search', among = encoders) =>
    among.filter((system) => entryOf(system)?.[key] === undefined);
  const frozen = systems.filter((system) => system.rendering && !encoders.includes(system));

  const ofEncoders = [
    setting(['recipe'], inheriting('recipe')),
    ...(['encoder', 'maxTokens'] as const).map((key) =>
      setting([key], inheriting(key, [...encoders, ...frozen]), frozen.length > 0 ? overridden : noEncoder),
    ),
    ...each(['train'], (key) =>
      encoders.filter((system) => !searches(key)(system) && !(key in (entryOf(system)?.train ?? {}))),
    ),
  ];
  return [
    ...ofEncoders.filter(({ path }) => !isCutDown || OF_ANY_MODEL.includes(path.at(-1) as string)),
    ...each(['search', 'grid'], (key) => inheriting('search').filter(searches(key))),
    setting(['curve'], systems, 'no system is trained here'),
    setting(['crossValidation'], crossValidated, 'no system is cross-validated'),
    setting(
      ['bootstrapCurve', 'alpha'],
      systems.filter(
        (system) => isRefitted(system, file.bootstrapCurve) && 'alpha' in fixedOnCurve(file, system),
      ),
      'no system of the curve lists alpha in its `grid`',
    ),
    setting(
      ['protocol'],
      systems.filter((system) => !system.vectors && !entryOf(system)?.protocol),
      'every system has its own',
    ),
    ...['patience', 'selectBy'].map((key) =>
      setting(
        ['train', key],
        systems.filter((system) => (!isFineTuned(system.model) ? isCutDown : !isCrossValidated(system))),
        'a cross-validated encoder trains to its last epoch',
      ),
    ),
    ...file.systems.flatMap(({ name }, index) => {
      const own = systems.filter((system) => system.name === name);
      const at = (...keys: string[]) => ['systems', index, ...keys];
      return [
        ...each(
          at('train'),
          (key) => own.filter((system) => !searches(key)(system)),
          'its own grid searches it',
        ),
        ...each(at('search', 'grid'), () => own),
        ...each(at('grid'), () => own),
        setting(at('head'), own),
        setting(at('thresholds'), own),
      ];
    }),
  ];
}

function valueAt(file: object, path: KeyPath): unknown {
  return path.reduce<unknown>(
    (value, step) => (value as Record<PropertyKey, unknown> | undefined)?.[step],
    file,
  );
}
