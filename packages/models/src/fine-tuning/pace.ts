import type { Weights } from '@threadwise/autograd';

/** Long enough that a call's fixed cost is lost in it, and short enough to show progress. */
const SHORTEST_CALL_SECONDS = 2;

/** A call copies the weights and two moments out. It should last a second for this many weights. */
const WEIGHTS_PER_CALL_SECOND = 2.5e6;

/** Bounds the size of a call's inputs, which only a GPU reaches. */
const MOST_TOKENS_PER_CALL = 2_000_000;

/** Sizes calls to the runtime by how fast the last one went. The grouping never affects results. */
export interface Pace {
  /** Cuts the work into calls, each measured from when it is handed out until the next is asked for. */
  calls: <T>(work: readonly T[], tokensOf: (unit: T) => number) => Generator<T[]>;
  /** Over all calls so far. */
  tokensPerSecond: () => number;
}

export function createPace(weights: Weights): Pace {
  const weightCount = [...weights.values()].reduce((count, { data }) => count + data.length, 0);
  const callSeconds = Math.max(SHORTEST_CALL_SECONDS, weightCount / WEIGHTS_PER_CALL_SECOND);
  let allowance = 0;
  let tokensDone = 0;
  let secondsDone = 0;
  let running: { tokens: number; since: number } | undefined;
  const secondsRunning = () => (running ? (performance.now() - running.since) / 1000 : 0);

  return {
    *calls(work, tokensOf) {
      for (let start = 0; start < work.length;) {
        let end = start;
        let tokens = 0;
        do tokens += tokensOf(work[end++]!);
        while (end < work.length && tokens < allowance);

        running = { tokens, since: performance.now() };
        yield work.slice(start, end);
        const seconds = secondsRunning();
        running = undefined;
        tokensDone += tokens;
        secondsDone += seconds;
        allowance = Math.min(MOST_TOKENS_PER_CALL, (tokens / seconds) * callSeconds);
        start = end;
      }
    },
    tokensPerSecond: () => (tokensDone + (running?.tokens ?? 0)) / (secondsDone + secondsRunning()),
  };
}
