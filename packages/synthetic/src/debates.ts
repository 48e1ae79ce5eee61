import { createRandom } from '@threadwise/random';
import { INITIAL_CLAIMS, initialClaim, reply, type Stance } from './sentences.ts';

export interface Claim {
  id: string;
  parent: Claim | null;
  depth: number;
  author: string;
  /** Milliseconds since 1970, in whole seconds. */
  time: number;
  text: string;
  /** null for the initial claim. */
  label: Stance | null;
}

/** The claims of one thread, each after its parent. */
export type Debate = Claim[];

export interface DebateOptions {
  threads: number;
  seed: number;
  /** Whether who replies to whom bears on the label. If not, authors and times are independent of labels. */
  planted: boolean;
  /** The mean number of replies in a thread; 4 by default. */
  replies?: number;
  /** The greatest depth of a reply; 3 by default, which gives chains of 2 to 4 claims. */
  maxDepth?: number;
  /** Sentences in a reply, of five or six words each; 1 by default. */
  sentences?: number;
}

/** The options behind pipelines/data/demo.csv. */
export const DEMO_DEBATES: DebateOptions = { threads: 700, seed: 1, planted: true, maxDepth: 2 };

/** A reply is by its parent's author, by the one whom that author answered, or by someone new to the thread. */
type Role = 'same' | 'returning' | 'newcomer';

const SAME_AUTHOR_RATE = 0.48;
const PLANTED_SUPPORT_RATE: Record<Role, number> = { same: 0.95, returning: 0.04, newcomer: 0.08 };
const MEAN_DELAY_SECONDS: Record<Role, number> = { same: 3600, returning: 4 * 3600, newcomer: 12 * 3600 };
const MENTION_RATE = 0.06;
const HANDLES = 100_000;
const START = Date.UTC(2024, 0, 1);

/** Each thread has a random stream of its own, so asking for more threads changes none of the earlier ones. */
export function generateDebates(options: DebateOptions): Debate[] {
  const firstClaim = createRandom(options.seed, 'initial claims').below(INITIAL_CLAIMS);
  return Array.from({ length: options.threads }, (_, thread) =>
    generateDebate(options, thread, initialClaim(firstClaim + thread)),
  );
}

function generateDebate(options: DebateOptions, thread: number, text: string): Debate {
  const { seed, planted, replies = 4, maxDepth = 3, sentences = 1 } = options;
  const random = createRandom(seed, 'debate', thread);
  let handle = random.below(HANDLES);
  const newcomer = () => `synth_${String(handle++ % HANDLES).padStart(5, '0')}_bot`;

  const time = START + random.below(365 * 24 * 3600) * 1000;
  const root = { id: `d${thread + 1}`, parent: null, depth: 0, author: newcomer(), time, text, label: null };
  const claims: Debate = [root];
  const answerable: Claim[] = [root];
  /** For each claim, the author of the turn before it. */
  const answered = new Map<Claim, string | undefined>();

  const size = Math.ceil(replies / 2) + random.below(2 * Math.floor(replies / 2) + 1);
  for (let number = 1; number <= size; number++) {
    // Going on from the latest claim gives the long chains that a uniform choice lacks.
    const parent = random.below(3) === 0 ? answerable.at(-1)! : random.pick(answerable);
    const rival = answered.get(parent);
    let role: Role = 'same';
    let author = parent.author;
    if (random.uniform() >= SAME_AUTHOR_RATE) {
      [role, author] =
        rival !== undefined && random.below(2) === 0 ? ['returning', rival] : ['newcomer', newcomer()];
    }
    const label = random.uniform() < (planted ? PLANTED_SUPPORT_RATE[role] : 0.5) ? 'support' : 'counter';
    const mention = random.uniform() < MENTION_RATE ? `@${random.pick(claims).author} ` : '';
    const claim: Claim = {
      id: `${root.id}-${number}`,
      parent,
      depth: parent.depth + 1,
      author,
      time: parent.time + (1 + random.below(2 * MEAN_DELAY_SECONDS[role])) * 1000,
      text: mention + reply(random, label, sentences),
      label,
    };
    claims.push(claim);
    answered.set(claim, role === 'same' ? rival : parent.author);
    if (claim.depth < maxDepth) answerable.push(claim);
  }
  return claims;
}
