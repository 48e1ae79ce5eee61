import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '@threadwise/random';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { copyCheckout } from '../support/checkout.ts';
import { resultBytes, runThroughNx } from '../support/results.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, filesUnder, finished, type Workspace } from '../support/workspace.ts';

// It saves its state after every call to the runtime, so that a kill during training leaves a checkpoint.
const PIPELINE = { train: { maxEpochs: 6, patience: 6 }, checkpointMinutes: 1e-6 };
const KILLS = 20;
const PAGE = 4096;

const newFolder = lastingFolders();
let workspace: Workspace;
let unbroken: { bytes: Record<string, string>; milliseconds: number; pages: number };

beforeAll(async () => {
  // With a build of its own, which no edit to the checkout can change between two runs.
  workspace = await createWorkspace({ checkout: copyCheckout(newFolder()).root, newFolder });
  workspace.writePipeline('small', PIPELINE);
  await workspace.threadwise('--version');
  const start = performance.now();
  await workspace.run('small');
  const files = ['.threadwise', 'artifacts'].flatMap((folder) => filesUnder(workspace.path(folder)));
  unbroken = {
    milliseconds: performance.now() - start,
    bytes: resultBytes(workspace, 'small'),
    pages: files.reduce((pages, file) => pages + Math.ceil(statSync(file).size / PAGE), 0),
  };
}, 900_000);

function remove(...folders: string[]): void {
  for (const folder of folders)
    rmSync(workspace.path(folder), { recursive: true, force: true, maxRetries: 5 });
}

const startAfresh = () => remove('.threadwise', 'artifacts', '.nx');
beforeEach(startAfresh);

test('a deleted artifacts folder or store, and damaged blobs, are made again as they were', async () => {
  const rerun = async () => {
    const ran = await runThroughNx(workspace, 'small');
    expect(resultBytes(workspace, 'small')).toEqual(unbroken.bytes);
    return ran;
  };
  const everything = await rerun();
  remove('artifacts');
  expect(await rerun()).toEqual([]);
  remove('.threadwise');
  expect(await rerun()).toEqual(everything);

  // One bit of each, at the same size. Nx still holds every task as done.
  for (const blob of filesUnder(workspace.path('.threadwise/blobs'))) {
    const bytes = readFileSync(blob);
    bytes[bytes.length >> 1]! ^= 1;
    writeFileSync(blob, bytes);
  }
  expect(await rerun()).toEqual(everything);
});

test('two runs at once, one of them through nx, both end with the bytes of one alone', async () => {
  await Promise.all([runThroughNx(workspace, 'small'), workspace.run('small')]);
  expect(resultBytes(workspace, 'small')).toEqual(unbroken.bytes);
});

test('a disk that fills again and again stops the run with its cause, and costs no result', async ({
  skip,
}) => {
  const disk = newFolder();
  const mount = (options: string) => spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', disk]).status;
  if (mount(`size=${PAGE}`) !== 0) skip('mounting a tmpfs is not allowed here');
  onTestFinished(() => void spawnSync('umount', [disk]));
  for (const folder of ['.threadwise', 'artifacts']) {
    mkdirSync(join(disk, folder));
    symlinkSync(join(disk, folder), workspace.path(folder));
  }

  for (const share of [0.02, 0.1, 0.3, 0.6, 0.95]) {
    expect(mount(`remount,size=${Math.ceil(share * unbroken.pages) * PAGE}`)).toBe(0);
    const { code, stderr } = await workspace.threadwise('run', 'small');
    expect(code, stderr).not.toBe(0);
    expect(stderr).toMatch(/^error: .*no space left on device/ims);
  }
  expect(mount(`remount,size=${20 * unbroken.pages * PAGE}`)).toBe(0);
  await runThroughNx(workspace, 'small');
  expect(resultBytes(workspace, 'small')).toEqual(unbroken.bytes);
});

/** Whether the run was still going. Killing the command alone leaves its task's process behind for a while. */
async function killAfter(milliseconds: number, withTasks: boolean): Promise<boolean> {
  const child = workspace.start('threadwise', ['run', 'small'], { detached: true });
  const timer = setTimeout(() => process.kill(withTasks ? -child.pid! : child.pid!, 'SIGKILL'), milliseconds);
  child.once('exit', () => clearTimeout(timer));
  const { code, stderr } = await finished(child);
  expect([null, 0], stderr).toContain(code);
  return code === null;
}

// One moment in each twentieth of the run.
const random = createRandom(Number(process.env.THREADWISE_TEST_SEED ?? 1), 'kills');
const MOMENTS = Array.from({ length: KILLS }, (_, i) => ({
  percent: Math.round((1000 * (i + random.uniform())) / KILLS) / 10,
  victim: random.pick(['the command', 'all its processes']),
}));

test.each(MOMENTS)(
  'kill -9 of $victim after $percent% of a run changes no byte',
  async ({ percent, victim }) => {
    let moment = (unbroken.milliseconds * percent) / 100;
    // A run that was quicker than the first, and escaped, does not count.
    while (!(await killAfter(moment, victim !== 'the command'))) {
      startAfresh();
      moment *= 0.8;
    }
    await workspace.run('small');
    expect(resultBytes(workspace, 'small')).toEqual(unbroken.bytes);
  },
);
