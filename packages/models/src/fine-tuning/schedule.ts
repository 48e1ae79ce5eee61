import { type EncoderConfig, type TrainSettings, UserError } from '@threadwise/contracts';

/**
 * Narrow encoders take larger steps: "auto" is 2e-5 at BERT-base's width of 768, and 8e-5 at MiniLM's 384. For
 * adapters it is 1e-3 and 2e-3.
 */
export function peakRate({ learningRate, adapterRank }: TrainSettings, encoder: EncoderConfig): number {
  if (learningRate !== 'auto') return learningRate;
  const narrowness = 768 / encoder.hidden_size;
  return adapterRank ? Math.min(5e-3, 1e-3 * narrowness) : Math.min(1e-3, 2e-5 * narrowness ** 2);
}

/** The head starts from nothing, and at a pretrained encoder's rate would not learn in a few hundred steps. */
export function headPeakRate({ headLearningRate }: TrainSettings, peak: number): number {
  return headLearningRate === 'auto' ? Math.max(peak, 2e-3) : (headLearningRate ?? peak);
}

/** The share of the peak rate at each step, counted from 0. No step has a rate of 0. */
export function rateSchedule(settings: TrainSettings, stepsPerEpoch: number): (step: number) => number {
  const { schedule, warmup, maxEpochs } = settings;
  if (maxEpochs === null) {
    if (schedule === 'constant' && warmup === 0) return () => 1;
    throw new UserError(
      'A warm-up or a linear schedule needs to know when training ends. Set train.maxEpochs, ' +
        'or set train.schedule to constant and train.warmup to 0.',
    );
  }
  const total = maxEpochs * stepsPerEpoch;
  const rising = Math.floor(warmup * total);
  return (step) => {
    if (step < rising) return (step + 1) / rising;
    return schedule === 'linear' ? (total - step) / (total - rising) : 1;
  };
}
