import { type Results, SCORE_NAMES, STRUCTURE_FEATURES } from '@threadwise/contracts';
import type { Section } from '../section.ts';
import { defineTable, numberColumn, textColumn } from '../table.ts';
import { capitalised } from '../wording.ts';

/** A smaller loss may well be the luck of a shuffle. */
const LEAST_LOSS = 1;
const MOST_TOLD = 4;

export function structureEffectsSection({ task, systems }: Results): Section | null {
  const system = systems.find(({ effects, role }) => effects && role === 'candidate');
  if (!system) return null;
  const { features, measuredOn } = system.effects!;
  const score = `${measuredOn} ${SCORE_NAMES[task]}`;
  const told = features.filter(({ loss }) => loss >= LEAST_LOSS).slice(0, MOST_TOLD);
  const sentences = told.map(({ feature, loss, value, label, percent, percentOfAll }) => {
    const { what, values } = STRUCTURE_FEATURES[feature];
    return (
      `${capitalised(what)} is worth ${loss.toFixed(1)} points. When ${values[value]![1]}, ${percent.toFixed(0)}% of ` +
      `the training messages are “${label}”, against ${percentOfAll.toFixed(0)}% of all.`
    );
  });
  const table = defineTable(features, {
    name: 'structure-features',
    caption: `What ${system.name} leans on`,
    columns: [
      textColumn('Feature', ({ feature }) => STRUCTURE_FEATURES[feature].what),
      numberColumn(`Loss of ${score}`, ({ loss }) => loss),
    ],
  });
  return {
    id: 'structure-features',
    title: 'What the structure alone tells',
    blocks: [
      `${system.name} reads no text, only who answers whom in a message's own chain, and when. A feature's worth is ` +
        `the ${score} that is lost when its values are shuffled, so two that say the same hide part of each other's.`,
      ...(told.length > 0 ? sentences : ['No feature is worth as much as a point.']),
      { summary: 'Every feature', folded: [{ table }] },
    ],
  };
}
