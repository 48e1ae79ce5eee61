import { isDeepStrictEqual } from 'node:util';
import { type Finding, type Input, type Search, UserError, type Verdict } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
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
    `The baseline ${name} is not a row of the results. Set significance.baseline to one of: ` +
      `${systems.map((system) => system.name).join(', ')}.`,
  );
}

/**
 * `baseline` is the system that the user named as such, if any. Otherwise, `chainsOfTwo` on test make it a question
 * of the parent, since no input can read further back there.
 */
export function reachVerdict(
  systems: readonly System[],
  baseline: string | null,
  compare: Compare,
  chainsOfTwo = false,
): Verdict {
  const ranked = rankCandidates(systems);
  const baselineFirst = (a: System, b: System) => Number(b.name === baseline) - Number(a.name === baseline);
  const bases = references(ranked).sort(baselineFirst);
  const counterpart = (like: System, accepts: (input: Input) => boolean, among = ranked) => {
    const all = among.filter((system) => alike(system, like) && accepts(system.input!));
    return all.find((system) => confounds(system, like).length === 0) ?? all[0];
  };
  const richer = (base: System) => counterpart(base, (input) => REACH[input] > REACH[base.input!]);
  const finding = (system: System | undefined, against: System | undefined): Finding | null =>
    system && against
      ? {
          ...compare(system, against),
          differingSettings: differingSettings(system, against),
          confounds: confounds(system, against),
        }
      : null;

  // The first that can serve settles whether the question is about PAIR or SINGLE.
  const usable = bases
    .filter(richer)
    .filter(({ input }, _, [first]) => input === first!.input)
    .sort((a, b) => baselineFirst(a, b) || ranked.indexOf(richer(a)!) - ranked.indexOf(richer(b)!));
  const base = usable.find((one) => confounds(richer(one)!, one).length === 0) ?? usable[0];
  const withContext = base && richer(base);
  const single = base?.input === 'pair' ? counterpart(base, (input) => input === 'single') : undefined;
  const singleLeads = single && ranked.indexOf(single) < ranked.indexOf(base!);
  const asked = { context: finding(withContext, base), parent: finding(base, single) };
  const parent = asked.parent ?? (withContext?.input === 'pair' ? asked.context : null);
  const parentOnly = chainsOfTwo && parent !== null && (baseline === null || parent === asked.context);
  const withStructure = single && counterpart(base!, (input) => input.includes('+'));

  return {
    headline: ranked[0]?.name ?? null,
    lead: ranked[1] ? compare(ranked[0]!, ranked[1]) : null,
    ...(parentOnly ? { context: parent, parent } : asked),
    contextAgainstSingle: singleLeads && !parentOnly ? finding(withContext, single) : null,
    parentOnly,
    authorsAndTimes: parentOnly ? finding(withStructure, base) : null,
    controls: systems.flatMap((system) => {
      if (system.control === null) return [];
      const intact = counterpart(system, (input) => input === system.input);
      const first = bases.find((other) => alike(other, system));
      const reference = counterpart(system, (input) => input === first?.input, bases);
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

function differingSettings(a: System, b: System): string[] {
  const [first, second] = [trainingSettings(a), trainingSettings(b)];
  return Object.keys({ ...first, ...second })
    .filter((key) => first[key] !== second[key])
    .sort(compareText);
}

/**
 * The differing settings that could explain a difference in place of the input. What one search chose for each side
 * is no such thing, since Penzo et al. tune each input apart. Nor is tokenBudget, which changes only rounding.
 */
function confounds(a: System, b: System): string[] {
  const tuning = ({ search }: System, key: string) => {
    const values = search?.grid[(key.startsWith('adapter') ? 'adapter' : key) as keyof Search['grid']];
    return values && { values: new Set<unknown>(values), halving: search.halving };
  };
  const tunedAlike = (key: string) => tuning(a, key) && isDeepStrictEqual(tuning(a, key), tuning(b, key));
  const differing = differingSettings(a, b);
  // The rate "auto" follows a search's choice of adapters.
  const excused = [
    'tokenBudget',
    differing.includes('adapterRank') && tunedAlike('adapter') && 'learningRate',
  ];
  return differing.filter((key) => !excused.includes(key) && !tunedAlike(key));
}
