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
  seeds: number[];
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
      const name = whole ? system.name : `${system.name} at ${Number((100 * trainShare).toPrecision(12))}%`;
      const place = unusedName(slug(name), places);
      places.add(place);
      return {
        system,
        settings: { ...own, name, trainShare },
        seeds: seedList((!whole && curve?.seeds) || seeds),
        place,
      };
    });
  });
}

/** `bind` gives the encoder its name for the results, and caps maxTokens. */
function describe(
  { crossValidation }: Pipeline,
  system: System,
): Omit<SystemSettings, 'trainShare' | 'curve'> {
  const { name, model } = system;
  const plain = { name, model, input: null, control: null, encoder: null, maxTokens: null, search: null };
  if (!isTrained(system)) return plain;
  const { rendering, search } = system;
  return {
    ...plain,
    ...(isFineTuned(model) ? { ...rendering, search } : { encoder: rendering?.encoder ?? null }),
    ...(isCrossValidated(system) && { folds: crossValidation.folds }),
  };
}
