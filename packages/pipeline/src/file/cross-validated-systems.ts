import {
  type CrossValidatedModel,
  GRIDS,
  type History,
  type PipelineFile,
  type SystemEntry,
  type TrainSettings,
} from '@threadwise/contracts';
import { gridPoints } from './grid-points.ts';

export interface CrossValidatedSystem extends Pick<TrainSettings, 'head' | 'thresholds'> {
  model: CrossValidatedModel;
  name: string;
  points: History['settings'][];
  features:
    | { from: 'texts' }
    | { from: 'encoder'; encoder: string; maxTokens: number }
    | { from: 'file'; path: string; ids?: string };
  resamples: { rounds: number; trainShare: number } | null;
  bootstrapCurve: { rounds: number; shares: number[]; fixed: History['settings'] } | null;
}

export function isCrossValidated<T extends { model?: string }>(
  system: T,
): system is T & { model: CrossValidatedModel } {
  return system.model !== undefined && Object.hasOwn(GRIDS, system.model);
}

export function resolveCrossValidated(
  file: PipelineFile,
  entry: SystemEntry & { model: CrossValidatedModel },
): CrossValidatedSystem {
  const { name, model, head = 'relevance', thresholds = 'fixed', grid, vectors } = entry;
  const { encoder = file.encoder, maxTokens = file.maxTokens } = entry;
  const { resamples, bootstrapCurve: curve } = file;
  const takesPart = ({ systems }: { systems?: string[] }) => systems?.includes(name) ?? true;
  const fixed: History['settings'] =
    curve?.alpha !== undefined && grid?.alpha ? { alpha: curve.alpha, secondAlpha: null } : {};
  return {
    model,
    name,
    head,
    thresholds,
    points: gridPoints({}, Object.entries({ ...GRIDS[model], ...grid })),
    features:
      model !== 'mtl'
        ? { from: 'texts' }
        : vectors
          ? { from: 'file', ...vectors }
          : { from: 'encoder', encoder, maxTokens },
    resamples:
      resamples && takesPart(resamples)
        ? { rounds: resamples.rounds, trainShare: resamples.trainShare }
        : null,
    bootstrapCurve: curve && takesPart(curve) ? { rounds: curve.rounds, shares: curve.shares, fixed } : null,
  };
}
