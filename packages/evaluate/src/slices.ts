import type { Slice } from '@threadwise/contracts';
import { scoresOf, tallyOf } from '@threadwise/labels';
import type { System, TestSet } from './experiment.ts';
import { spread } from './spread.ts';

interface Chain {
  turns: number;
  users: number;
}

/** Some user has two turns or more. */
const complex = ({ turns, users }: Chain) => turns > users;
const complexWith = (key: keyof Chain, least: number, most: number) => (chain: Chain) =>
  complex(chain) && chain[key] >= least && chain[key] <= most;

/** The panels of Figure 5 of Penzo et al. */
const PANELS: { by: Slice['by']; bins: Record<string, (chain: Chain) => boolean> }[] = [
  { by: 'complexity', bins: { simple: (chain) => !complex(chain), complex } },
  {
    by: 'turns',
    bins: {
      '2-5': complexWith('turns', 2, 5),
      '6-10': complexWith('turns', 6, 10),
      'over 10': complexWith('turns', 11, Infinity),
    },
  },
  {
    by: 'users',
    bins: {
      'up to 4': complexWith('users', 1, 4),
      '5-8': complexWith('users', 5, 8),
      'over 8': complexWith('users', 9, Infinity),
    },
  },
];

/** The task's score by the shape of the local discussion network; nothing for data without authors or replies. */
export function slices(systems: readonly System[], { targets, truth, index }: TestSet): Slice[] {
  const chains = targets.flatMap(({ turns, users }, item) =>
    turns === null || users === null ? [] : { item, turns, users },
  );
  if (chains.length === 0 || targets.every(({ parent }) => parent === null)) return [];
  return PANELS.map(({ by, bins }) => ({
    by,
    bins: Object.entries(bins).map(([name, holds]) => {
      const members = chains.filter(holds);
      const within = (labels: Int32Array) => members.map(({ item }) => labels[item]!);
      const score = ({ name, reported }: System) => ({
        system: name,
        score: spread(
          reported.map(
            ({ predicted }) => scoresOf(index, tallyOf(index, within(truth), within(predicted))).score,
          ),
        ),
      });
      return { name, items: members.length, scores: members.length > 0 ? systems.map(score) : [] };
    }),
  }));
}
