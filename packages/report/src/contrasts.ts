import type { Contrast, Results } from '@threadwise/contracts';

/** The comparisons that the answer speaks of, in its order, each once. */
export function contrastsOf({ verdict }: Results): Contrast[] {
  const { context, lead, contextAgainstSingle, authorsAndTimes, parent, controls } = verdict;
  const all = [
    context ?? lead,
    contextAgainstSingle,
    authorsAndTimes,
    parent,
    ...controls.flatMap(({ againstIntact, againstBaseline }) => [againstIntact, againstBaseline]),
  ].flatMap((contrast) => contrast ?? []);
  return all.filter(
    (one, i) =>
      all.findIndex(({ system, against }) => system === one.system && against === one.against) === i,
  );
}
