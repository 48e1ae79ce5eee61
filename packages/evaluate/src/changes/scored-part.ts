import type { RememberedPart } from '@threadwise/contracts';
import { roleOf } from '../experiment.ts';
import { readExperiment } from '../read-experiment.ts';
import type { EvaluateInputs, EvaluateSettings } from '../task-types.ts';

export type ScoredPart = Pick<RememberedPart, 'labelling' | 'labels' | 'test' | 'systems'>;

/** The test items and predictions that the evaluate task scored. `labels` has every label of the data. */
export async function readScoredPart(
  settings: EvaluateSettings,
  inputs: EvaluateInputs,
): Promise<ScoredPart> {
  const { summary, test, systems } = await readExperiment(settings, inputs);
  return {
    labelling: summary.labelling,
    labels: test.index.labels,
    test: { id: test.ids, conversation: test.conversations, truth: [...test.truth] },
    systems: systems
      .filter((system) => roleOf(system) !== 'dummy' && system.trainShare === 1)
      .map(({ name, reported }) => ({ name, runs: reported.map(({ predicted }) => [...predicted]) })),
  };
}
