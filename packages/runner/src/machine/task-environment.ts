import { totalMemory } from './memory.ts';

/**
 * Training allocates and frees gigabytes a step, and page faults on fresh memory would take a large share of it.
 * So glibc is to use huge pages, to take blocks of up to 32 MiB (the most it allows) from the heap, and to keep
 * what is freed there. Other C libraries ignore these.
 */
const TUNABLES = ['hugetlb=1', `mmap_threshold=${2 ** 25}`, `trim_threshold=${2 ** 33}`].map(
  (setting) => `glibc.malloc.${setting}`,
);

/** The environment of a task's process. An option of the user's own comes later, and so wins. */
export function taskEnvironment(): NodeJS.ProcessEnv {
  const GLIBC_TUNABLES = [...TUNABLES, process.env.GLIBC_TUNABLES].filter(Boolean).join(':');
  // Node would stop the heap at 4 GB or less, however large the machine, and ingest holds a whole corpus there.
  const heap = `--max-old-space-size=${Math.floor(totalMemory() / 2 ** 20)}`;
  const NODE_OPTIONS = [heap, process.env.NODE_OPTIONS].filter(Boolean).join(' ');
  return { ...process.env, ORT_DISABLE_TELEMETRY: '1', GLIBC_TUNABLES, NODE_OPTIONS };
}
