import type { History, TrainSettings } from '@threadwise/contracts';
import { argmax } from '@threadwise/lists';

type Epochs = History['epochs'];

/** The index of the epoch to keep. A later epoch must be strictly better. */
export function bestEpoch(epochs: Epochs, selectBy: TrainSettings['selectBy']): number {
  return argmax(epochs.map((epoch) => (selectBy === 'loss' ? -epoch.validationLoss : epoch.validationScore)));
}

export function outOfPatience(
  epochs: Epochs,
  settings: Pick<TrainSettings, 'selectBy' | 'patience'>,
): boolean {
  return epochs.length - 1 - bestEpoch(epochs, settings.selectBy) >= settings.patience;
}
