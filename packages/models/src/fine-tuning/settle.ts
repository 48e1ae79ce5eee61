import type { EncoderConfig, Labelling, TrainSettings } from '@threadwise/contracts';
import type { Sampling } from './sampling.ts';
import { peakRate } from './schedule.ts';

export type Settled = TrainSettings & { learningRate: number; sampling: Sampling };

/** The settings in force: the rate and the sampling are resolved, and what the head has no use for is put to its neutral value. */
export function settle(settings: TrainSettings, encoder: EncoderConfig, { task }: Labelling): Settled {
  // Macro-F1 counts each class alike. Most label sets are rare, and weights would let those few items rule.
  const suited = task === 'single-label' ? 'root-weighted' : 'full';
  const oneSoftmax = task === 'single-label' || settings.head === 'powerset';
  return {
    ...settings,
    learningRate: peakRate(settings, encoder),
    sampling: settings.sampling === 'auto' ? suited : settings.sampling,
    output: oneSoftmax ? settings.output : 'logits',
    alpha: oneSoftmax ? 0 : settings.alpha,
    secondAlpha: oneSoftmax || task === 'multilabel' ? null : settings.secondAlpha,
    thresholds: oneSoftmax || task === 'multi-target' ? 'fixed' : settings.thresholds,
  };
}
