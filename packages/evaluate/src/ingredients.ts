import { hasStructure, inputNeeds, layoutOf, REACH, reachOf } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import type { System } from './experiment.ts';

/** What a system reads and what it is made of, by which the verdict finds its like without the context. */

export interface Ingredients {
  /** One of REACH. */
  reach: number;
  readsParent: boolean;
  /** Whether it reads who wrote, or when. */
  readsStructure: boolean;
  /** Its fine-tuned encoders, from the least reach up. */
  encoders: System[];
  /** Equal for two systems with the same text models and training data, which could else explain a gain. */
  textModels: string;
  /** Equal for a system and its control. */
  reads: string;
}

export function ingredientsOf(system: System, all: readonly System[]): Ingredients {
  const parts = system.members?.map((member) => all.find(({ name }) => name === member)!) ?? [system];
  const encoders = parts
    .filter(({ input }) => input !== null)
    .sort((a, b) => reachOf(a.input!) - reachOf(b.input!));
  const ofText = parts.filter(({ model }) => model !== 'structure');
  const hasStructureModel = ofText.length < parts.length;
  const sorted = (values: unknown[]) => values.map((value) => JSON.stringify(value)).sort(compareText);
  return {
    reach: Math.max(
      hasStructureModel ? REACH.beyond : REACH.message,
      ...encoders.map(({ input }) => reachOf(input!)),
    ),
    readsParent: encoders.some(({ input }) => layoutOf(input!).claims > 1),
    readsStructure: hasStructureModel || encoders.some(({ input }) => hasStructure(inputNeeds(input!))),
    encoders,
    textModels: JSON.stringify([
      sorted(ofText.map(({ model, encoder }) => [model, encoder])),
      system.trainShare,
    ]),
    reads: sorted(parts.map(({ model, input }) => [model, input])).join(),
  };
}
