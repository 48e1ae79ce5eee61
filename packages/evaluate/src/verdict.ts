import { isDeepStrictEqual } from 'node:util';
import { type Finding, REACH, type Search, UserError, type Verdict } from '@threadwise/contracts';
import { compareText, mean } from '@threadwise/lists';
import { rankCandidates, type System, trainingSettings, validationScores } from './experiment.ts';
import { type Ingredients, ingredientsOf } from './ingredients.ts';
import type { Compare } from './significance.ts';

// Every choice of a system here is made on validation. Test scores enter only through `compare`, once it is made.

/** The named system; else the best PAIR, else the best SINGLE. */
export function chooseBaseline(systems: readonly System[], name: string | null): System | undefined {
  if (name === null) return references(rankCandidates(systems), systems).find(({ members }) => !members);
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
  const candidates = rankCandidates(systems);
  // An ensemble of seeds is one run, and could owe a gain to its size.
  const ranked = candidates.filter(({ oneRun }) => oneRun !== 'ensemble');
  const baselineFirst = (a: System, b: System) => Number(b.name === baseline) - Number(a.name === baseline);
  const of = (system: System) => ingredientsOf(system, systems);
  const alike = (a: System, b: System) => of(a).textModels === of(b).textModels;
  /** Over the two systems' encoders, pair by pair. */
  const overEncoders = (keysOf: typeof confounds) => (a: System, b: System) => {
    const others = of(b).encoders;
    return [...new Set(of(a).encoders.flatMap((one, i) => (others[i] ? keysOf(one, others[i]) : [])))];
  };
  // Only a combined system leans towards rare classes as far as validation likes, and that alone can gain points.
  const withBalance = (keysOf: typeof confounds) => (a: System, b: System) => [
    ...(!a.members === !b.members || a.model === 'structure' ? [] : ['balance']),
    ...overEncoders(keysOf)(a, b),
  ];
  const confounded = withBalance(confounds);
  const bases = references(ranked, systems).sort(baselineFirst);
  const counterpart = (like: System, accepts: (other: Ingredients) => boolean, among = ranked) => {
    const all = among.filter((system) => alike(system, like) && accepts(of(system)));
    return all.find((system) => confounded(system, like).length === 0) ?? all[0];
  };
  // A model that reads no text says something of context only by leading every other, and beating the best of text alone.
  const leadsAll = (one: System) =>
    ranked.every((other) => other === one || mean(validationScores(other)) < mean(validationScores(one)));
  const leadingStructure = ranked.find((one) => one.model === 'structure' && leadsAll(one));
  const bestOfText =
    leadingStructure && baseline === null ? ranked.find((one) => of(one).reach < REACH.beyond) : undefined;
  const richer = (base: System) =>
    leadingStructure ??
    counterpart(
      base,
      ({ reach, readsParent }) => reach > of(base).reach && (readsParent || !of(base).readsParent),
    );
  const finding = (system: System | undefined, against: System | undefined): Finding | null =>
    system && against
      ? {
          ...compare(system, against),
          differingSettings: withBalance(differingSettings)(system, against),
          confounds: confounded(system, against),
        }
      : null;

  // The first that can serve settles whether the question is about PAIR or SINGLE.
  const usable = bases
    .filter(richer)
    .filter((one, _, [first]) => of(one).reach === of(first!).reach)
    .sort((a, b) => baselineFirst(a, b) || ranked.indexOf(richer(a)!) - ranked.indexOf(richer(b)!));
  const base = usable.find((one) => confounded(richer(one)!, one).length === 0) ?? usable[0];
  const withContext = base && richer(base);
  const isPair = (system?: System) => system !== undefined && of(system).reach === REACH.parent;
  const singleOf = (pair: System) => counterpart(pair, ({ reach }) => reach === REACH.message);
  // A combined base may have no like that reads the message alone, where a plain one does.
  const pair = [base, ...bases].find((one) => isPair(one) && isPair(base) && singleOf(one!));
  const single = pair && singleOf(pair);
  const singleLeads = single && !bestOfText && ranked.indexOf(single) < ranked.indexOf(base!);
  const asked = { context: finding(withContext, bestOfText ?? base), parent: finding(pair, single) };
  const parent = asked.parent ?? (isPair(withContext) ? asked.context : null);
  const parentOnly = chainsOfTwo && parent !== null && (baseline === null || parent === asked.context);
  const withStructure =
    pair && counterpart(base!, ({ readsStructure, readsParent }) => readsStructure && readsParent);

  return {
    headline: candidates[0]?.name ?? null,
    lead: candidates[1] ? compare(candidates[0]!, candidates[1]) : null,
    ...(parentOnly ? { context: parent, parent } : asked),
    contextAgainstSingle: singleLeads && !parentOnly ? finding(withContext, single) : null,
    parentOnly,
    authorsAndTimes: parentOnly ? finding(withStructure, base) : null,
    controls: systems.flatMap((system) => {
      if (system.control === null) return [];
      const intact = counterpart(system, ({ reads }) => reads === of(system).reads);
      const first = bases.find((other) => alike(other, system));
      const reference = first && counterpart(system, ({ reach }) => reach === of(first).reach, bases);
      return {
        system: system.name,
        control: system.control,
        againstIntact: finding(system, intact),
        againstBaseline: finding(system, reference),
      };
    }),
  };
}

/** What context can be measured against: the systems that read the parent, then those that read the message alone. */
function references(ranked: readonly System[], all: readonly System[]): System[] {
  return [REACH.parent, REACH.message].flatMap((wanted) =>
    ranked.filter((system) => {
      const { encoders, reach } = ingredientsOf(system, all);
      return encoders.length > 0 && reach === wanted;
    }),
  );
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
