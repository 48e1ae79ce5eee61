import { MODELS } from '@threadwise/contracts';
import type { SystemSettings } from '@threadwise/evaluate';
import type { Pipeline } from '../file/load-pipeline.ts';
import { isCrossValidated, isTrained, seedList, type System } from '../file/systems.ts';
import { isFineTuned } from '../tasks.ts';
import { unusedName } from './graph-builder.ts';
import { slug } from './slug.ts';

/** A system, or a smaller point of its learning curve. */
export interface Row {
  system: System;
  settings: SystemSettings;
  /** Null for a system that takes none. */
  seeds: (number | null)[];
  /** Its part of ids and folders. */
  place: string;
}

/** Each system's own row, then the smaller points of its learning curve. */
export function rowsOf(pipeline: Pipeline, systems: readonly System[]): Row[] {
  const { curve, seeds } = pipeline;
  const places = new Set<string>();
  return systems.flatMap((system) => {
    const shares = curve && system.model !== 'external' ? curve.shares.filter((share) => share < 1) : [];
    const own = { ...describe(pipeline, system), curve: shares.length > 0 ? system.name : null };
    return [1, ...shares].map((trainShare) => {
      const whole = trainShare === 1;
      const named = ({ name }: System) =>
        whole ? name : `${name} at ${Number((100 * trainShare).toPrecision(12))}%`;
      const name = named(system);
      const place = unusedName(slug(name), places);
      places.add(place);
      return {
        system,
        settings: {
          ...own,
          name,
          trainShare,
          ...(system.model === 'combined' && { members: system.members.map(named) }),
        },
        seeds: hasOneRun(system) ? [null] : seedList((!whole && curve?.seeds) || seeds),
        place,
      };
    });
  });
}

function hasOneRun(system: System): boolean {
  if (system.model === 'combined') return system.ensemble || system.members.every(hasOneRun);
  return isTrained(system) && MODELS[system.model].deterministic === true;
}

/** `bind` gives the encoder its name for the results, and caps maxTokens. */
function describe(
  { crossValidation }: Pipeline,
  system: System,
): Omit<SystemSettings, 'trainShare' | 'curve'> {
  const { name, model } = system;
  const plain = { name, model, input: null, control: null, encoder: null, maxTokens: null, search: null };
  if (system.model === 'external') return plain;
  const parts = system.model === 'combined' ? system.members : [system];
  const shared = {
    ...plain,
    control: parts.find(({ control }) => control)?.control ?? null,
    ...(parts.some(isCrossValidated) && { folds: crossValidation.folds }),
  };
  if (system.model === 'combined')
    return {
      ...shared,
      ...(hasOneRun(system) && { oneRun: parts.every(hasOneRun) ? 'deterministic' : 'ensemble' }),
    };
  const { rendering, search } = system;
  if (!isFineTuned(model)) return { ...shared, encoder: rendering?.encoder ?? null };
  const { encoder, input, maxTokens } = rendering!;
  return { ...shared, encoder, input, maxTokens, search };
}
