import { compareText, type Finding, type Input, UserError, type Verdict } from '@threadwise/contracts';
import { rankCandidates, type System, trainingSettings } from './experiment.ts';
import type { Compare } from './significance.ts';

// Every choice of a system here is made on validation. Test scores enter only through `compare`, once it is made.

/** How much of the discussion an input reads: the target, its parent, or the chain. */
const REACH: Record<Input, number> = { single: 0, pair: 1, tc: 2, 'tc+t': 2, 'tc+u': 2, 'tc+u+t': 2 };

/** The named system; else the best PAIR, else the best SINGLE. */
export function chooseBaseline(systems: readonly System[], name: string | null): System | undefined {
  if (name === null) return references(rankCandidates(systems))[0];
  const named = systems.find((system) => system.name === name);
  if (named) return named;
  throw new UserError(
    `The baseline ${name} is not a row of the results. Set baseline to one of: ` +
      `${systems.map((system) => system.name).join(', ')}.`,
  );
}

export function reachVerdict(
  systems: readonly System[],
  baseline: System | undefined,
  compare: Compare,
): Verdict {
  const ranked = rankCandidates(systems);
  const bases = references(ranked).sort((a, b) => Number(b === baseline) - Number(a === baseline));
  const best = (like: System, accepts: (input: Input) => boolean) =>
    ranked.find((system) => alike(system, like) && system.input !== null && accepts(system.input));
  const richer = (base: System) => best(base, (input) => REACH[input] > REACH[base.input!]);
  const finding = (system: System | undefined, against: System | undefined): Finding | null =>
    system && against
      ? { ...compare(system, against), differingSettings: differingSettings(system, against) }
      : null;

  const base = bases.find(richer);
  const single = base?.input === 'pair' ? best(base, (input) => input === 'single') : undefined;
  return {
    headline: ranked[0]?.name ?? null,
    context: finding(base && richer(base), base),
    parent: finding(base, single),
    controls: systems.flatMap((system) => {
      if (system.control === null) return [];
      const intact = best(system, (input) => input === system.input);
      const reference = bases.find((other) => alike(other, system));
      return {
        system: system.name,
        control: system.control,
        againstIntact: finding(system, intact),
        againstBaseline: finding(system, reference),
      };
    }),
  };
}

/** What context can be measured against: the PAIR systems, then the SINGLE ones. */
function references(ranked: readonly System[]): System[] {
  return ['pair', 'single'].flatMap((input) =>
    ranked.filter((system) => system.model === 'encoder' && system.input === input),
  );
}

/** A gain from another encoder or from more training data is not a gain from context. */
function alike(a: System, b: System): boolean {
  return a.model === b.model && a.encoder === b.encoder && a.trainShare === b.trainShare;
}

/** Each input may be tuned apart, as in the paper, so these are reported and do not bar a comparison. */
function differingSettings(a: System, b: System): string[] {
  const [first, second] = [trainingSettings(a), trainingSettings(b)];
  return Object.keys({ ...first, ...second })
    .filter((key) => first[key] !== second[key])
    .sort(compareText);
}
