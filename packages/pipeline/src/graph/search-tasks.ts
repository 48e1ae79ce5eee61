import type { EncoderSystem } from '../file/systems.ts';
import type { InputsOf } from '../task-kinds.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { output, type TaskNode } from './graph.ts';

/** A pipeline's seeds are never negative: changing them repeats no search, and no run inherits a trial's luck. */
export const TRIAL_SEED = -1;

/**
 * Adds a trial for each grid point, and the choice among them. With successive halving there are rounds: each
 * keeps the best 1 / factor of its trials for factor times as many epochs, and the last trains to the end.
 */
export function addSearch(
  graph: GraphBuilder,
  { candidates, search }: EncoderSystem,
  place: string,
  inputs: InputsOf<'trial'>,
): { trials: string[]; chosen: TaskNode['chosen'] } {
  const halving = search?.halving;
  const trials: string[] = [];
  let selection: string | undefined;
  for (let round = 0, left = candidates.length; left > 1; round++) {
    const keep = halving ? Math.ceil(left / halving.factor) : 1;
    const stopAfter = halving && keep > 1 ? halving.epochs * halving.factor ** round : null;
    const folder = `${place}/${halving ? `round-${round + 1}` : 'search'}`;
    const ids = candidates.slice(0, left).map((train, rank) => {
      const chosen = selection === undefined ? undefined : { selection, rank };
      return graph.task('trial', `${folder}/${rank + 1}`, { train, seed: TRIAL_SEED, stopAfter }, inputs, {
        chosen,
      });
    });
    const histories = ids.map((id) => output(id, 'history.json'));
    selection = output(graph.task('select', folder, { keep }, { histories }), 'selection.json');
    trials.push(...ids);
    left = keep;
  }
  return { trials, chosen: selection === undefined ? undefined : { selection, rank: 0 } };
}
