import { expect, test } from 'vitest';
import { visibleGpus } from './machine.ts';
import { estimateBytes, type Machine, type Need, place, type Share } from './placement.ts';

const GB = 1e9;
const run = (device: (Need & { heavy: true })['device'], bytes = 7.5 * GB): Need => ({
  heavy: true,
  bytes,
  device,
});

/** Starts tasks until one must wait. */
function fill(changes: Partial<Machine>, need: Need, taken: Share[] = []): Share[] {
  const machine = { cores: 64, bytes: 200 * GB, gpus: [], ...changes };
  const shares = [];
  for (let share; (share = place(machine, [...taken, ...shares], need));) shares.push(share);
  return shares;
}

test.each<[Partial<Machine>, number[]]>([
  [{ cores: 2 }, [2]],
  [{ cores: 8 }, [8]],
  [{ cores: 12 }, [6, 6]],
  [{ cores: 32 }, [8, 8, 8, 8]],
  [{ bytes: 16 * GB }, [8, 8]],
  [{ bytes: 4 * GB }, [8]],
  [{ maxRuns: 3 }, [8, 8, 8]],
  [{ cores: 12, maxRuns: 1 }, [8]],
  [{ cores: 4, runThreads: 1 }, [1, 1, 1, 1]],
  [{ cores: 4, runThreads: 16 }, [16]],
])('CPU runs on %j get the threads %j', (machine, threads) => {
  expect(fill(machine, run('auto')).map((share) => share.threads)).toEqual(threads);
});

test('a GPU takes one run, within the cores and memory', () => {
  const gpus = ['2', '5', '7'];
  const given = (machine: Partial<Machine>, need: Need) => fill(machine, need).map(({ gpu }) => gpu);
  expect(given({ gpus }, run('auto'))).toEqual(gpus);
  expect(given({ gpus, cores: 4 }, run('cuda'))).toEqual(gpus);
  expect(given({ gpus, cores: 2 }, run('cuda'))).toEqual(['2', '5']);
  expect(given({ gpus, bytes: 10 * GB }, run('auto'))).toEqual(['2']);
  expect(given({ gpus }, run('cuda:1'))).toEqual(['5']);
  expect(given({ gpus, cores: 16 }, run('cpu'))).toEqual([undefined, undefined]);
});

test('WebGPU takes one run, and none of the GPUs that are counted for CUDA', () => {
  expect(fill({ gpus: ['0', '1'] }, run('webgpu'))).toEqual([{ heavy: true, threads: 8, bytes: 7.5 * GB }]);
});

test('a GPU that is hidden is never handed out', () => {
  expect(() => fill({ gpus: ['2', '3'] }, run('cuda:2'))).toThrow(/no device cuda:2.* there are 2\./);
  for (const device of ['cuda', 'cuda:1'] as const)
    expect(fill({ gpus: [] }, run(device))).toEqual([{ heavy: true, threads: 8, bytes: 7.5 * GB }]);
});

test('runs of different sizes share the memory, and light tasks do not wait for runs', () => {
  const large = fill({ bytes: 11 * GB }, run('cpu'));
  expect(fill({ bytes: 11 * GB }, run('cpu', 1.5 * GB), large)).toHaveLength(2);
  expect(fill({ cores: 2 }, { heavy: false }, large)).toHaveLength(2);
  expect(fill({ bytes: 7 * GB }, { heavy: false }, large)).toHaveLength(3);
});

test('the estimate meets the peaks of roberta-base and MiniLM', () => {
  const roberta = { hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, vocab_size: 50265 };
  const miniLm = { hidden_size: 384, intermediate_size: 1536, num_hidden_layers: 6, vocab_size: 30522 };
  expect(estimateBytes(roberta) / GB).toBeCloseTo(7.3, 1);
  expect(estimateBytes(miniLm) / GB).toBeCloseTo(2.0, 1);
});

test('CUDA_VISIBLE_DEVICES narrows the GPUs that are found', () => {
  const listing =
    'GPU 0: A100 (UUID: GPU-a)\n  MIG 1g.5gb Device 0: (UUID: MIG-c)\nGPU 1: A100 (UUID: GPU-b)\n';
  expect(visibleGpus(listing, undefined)).toEqual(['0', '1']);
  expect(visibleGpus(listing, '1, MIG-c')).toEqual(['1', 'MIG-c']);
  expect([visibleGpus(listing, ''), visibleGpus(listing, '-1'), visibleGpus('', '0')]).toEqual([[], [], []]);
});
