import { type Results, SCORE_NAMES, STRUCTURE_FEATURES } from '@threadwise/contracts';
import type { Section } from '../section.ts';
import { fixed } from '../wording.ts';

export function structureEffectsSection({ task, systems }: Results): Section | null {
  const system = systems.find(({ effects, role }) => effects && role === 'candidate');
  if (!system) return null;
  const { features, measuredOn } = system.effects!;
  const score = `${measuredOn} ${SCORE_NAMES[task]}`;
  const sentences = features.map(({ feature, gain, value, label, percent, percentOfAll }, place) => {
    const { what, values } = STRUCTURE_FEATURES[feature];
    const over = place === 0 ? ` of ${score} to guessing` : ' more';
    return (
      `Knowing ${what} adds ${fixed(gain)} points${over}. When ${values[value]![1]}, ${Math.round(percent)}% of ` +
      `the training messages are "${label}", against ${Math.round(percentOfAll)}% of all.`
    );
  });
  return {
    id: 'structure-features',
    title: 'What the structure alone tells',
    blocks: [
      `The system ${system.name} reads no text, only who answers whom in a message's own chain, and when.`,
      ...(sentences.length > 0 ? sentences : ['No single feature adds as much as a point.']),
    ],
  };
}
