import type { Random } from '@threadwise/random';

/** A reply's stance towards its parent. */
export type Stance = 'support' | 'counter';

const words = (list: string) => list.trim().split(/\s+/);

const KINDS = words('small large rural coastal northern southern growing historic');
const ACTORS = words(`towns cities schools colleges hospitals libraries museums villages
  councils companies islands districts universities states regions ports`);
const ACTIONS = words('fund ban tax build expand limit sell share promote replace review protect');
const QUALITIES = words('public private free local new old night summer winter electric shared outdoor');
const THINGS = words(`buses trains parks markets gardens festivals bridges roads pools theaters kitchens
  clinics workshops concerts farms hotels shops courses games tours boats studios offices cinemas`);

const SUBJECTS = words('costs prices rents wages taxes profits sales jobs visits queues delays repairs');
const CHANGES = words('rise fall change double vary return');
const PEOPLE = words('families students workers tourists parents drivers voters neighbors');
const REACTIONS = words('notice discuss expect remember mention compare');
const MODALS = words('would could might will');
const TIMES = ['next year', 'over time', 'in winter', 'by summer', 'at first', 'each month'];

const CUES: Record<Stance, string[]> = {
  support: ['yes', 'indeed', 'exactly', 'agreed'],
  counter: ['no', 'however', 'wrong', 'hardly'],
};
const NEUTRAL_CUES = ['well', 'perhaps', 'now', 'overall'];
/** A cue is there in 60% of replies and honest in 90% of those, so text alone gets at most 74% right. */
const CUE_RATE = 0.6;
const CUE_HONESTY = 0.9;

/** Every word that a text can hold, in lower case. Besides these it holds only commas, full stops and @handles. */
export const VOCABULARY: readonly string[] = [
  ...new Set(
    [KINDS, ACTORS, ACTIONS, QUALITIES, THINGS, SUBJECTS, CHANGES, PEOPLE, REACTIONS, MODALS]
      .concat([TIMES.flatMap(words), CUES.support, CUES.counter, NEUTRAL_CUES, ['should', 'the']])
      .flat(),
  ),
].sort();

const SLOTS = [KINDS, ACTORS, ['should'], ACTIONS, QUALITIES, THINGS];
export const INITIAL_CLAIMS = SLOTS.reduce((product, slot) => product * slot.length, 1);
/** Coprime with INITIAL_CLAIMS, so consecutive numbers visit every claim once, in a scattered order. */
const STRIDE = 273_397;

/** Initial claim number `n`, such as "Small towns should fund night buses." */
export function initialClaim(n: number): string {
  let digits = (n * STRIDE) % INITIAL_CLAIMS;
  const chosen = SLOTS.map((slot) => {
    const word = slot[digits % slot.length]!;
    digits = Math.floor(digits / slot.length);
    return word;
  });
  return sentence(chosen.join(' '));
}

/** A reply such as "However, rents would rise next year." Only its first word says anything of its stance. */
export function reply(random: Random, stance: Stance, sentences: number): string {
  const opposite = stance === 'support' ? 'counter' : 'support';
  const cues =
    random.uniform() < CUE_RATE ? CUES[random.uniform() < CUE_HONESTY ? stance : opposite] : NEUTRAL_CUES;
  const first = sentence(`${random.pick(cues)}, ${remark(random)}`);
  return [first, ...Array.from({ length: sentences - 1 }, () => sentence(remark(random)))].join(' ');
}

function remark({ pick, below }: Random): string {
  return below(2) === 0
    ? `${pick(SUBJECTS)} ${pick(MODALS)} ${pick(CHANGES)} ${pick(TIMES)}`
    : `${pick(PEOPLE)} ${pick(MODALS)} ${pick(REACTIONS)} the ${pick(SUBJECTS)}`;
}

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
