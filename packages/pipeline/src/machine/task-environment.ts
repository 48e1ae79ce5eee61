import { totalMemory } from './memory.ts';

/**
 * Has glibc back large allocations with huge pages. Each call to the runtime writes the whole training state into
 * fresh memory, and with small pages the faults take a large share of a short call. Other C libraries ignore it.
 */
const HUGE_PAGES = 'glibc.malloc.hugetlb=1';

/** The environment of a task's process. An option of the user's own comes later, and so wins. */
export function taskEnvironment(): NodeJS.ProcessEnv {
  const GLIBC_TUNABLES = [HUGE_PAGES, process.env.GLIBC_TUNABLES].filter(Boolean).join(':');
  // Node would stop the heap at 4 GB or less, however large the machine, and ingest holds a whole corpus there.
  const heap = `--max-old-space-size=${Math.floor(totalMemory() / 2 ** 20)}`;
  const NODE_OPTIONS = [heap, process.env.NODE_OPTIONS].filter(Boolean).join(' ');
  return { ...process.env, ORT_DISABLE_TELEMETRY: '1', GLIBC_TUNABLES, NODE_OPTIONS };
}
