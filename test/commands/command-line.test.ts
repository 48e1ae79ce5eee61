import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { RENDERED } from '@threadwise/contracts';
import { readParquet } from '@threadwise/tables';
import { expect, test, vi } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

test('inspect counts messages, items, labels and repairs', async () => {
  const workspace = await createWorkspace();
  const rows = [
    'a,,Root,,train',
    'b,a,Yes,__proto__,train',
    'c,b,No,no,train',
    'd,,Other,,test',
    'e,d,No,no,test',
  ];
  workspace.write('tiny.csv', ['id,parent_id,text,label,split', ...rows, rows[1]].join('\n'));
  const { stdout } = await workspace.threadwise('inspect', 'tiny.csv', '--json');
  const found = JSON.parse(stdout) as { labels: object; repairs: object };
  expect(found).toMatchObject({ messages: 5, threads: 2, items: { train: 2, validation: 0, test: 1 } });
  expect(Object.entries(found.labels)).toEqual([
    ['__proto__', 1],
    ['no', 2],
  ]);
  expect(Object.values(found.repairs)).toEqual([1]);
  expect((await workspace.threadwise('inspect', 'tiny.csv')).stdout).toMatch(/^items +2 +0 +1 +3$/m);
});

test('inspect and render work on an export that has no labels', async () => {
  const workspace = await createWorkspace();
  const tweets = [
    { id_str: '1', text: 'Claim' },
    { id_str: '2', text: 'Reply', in_reply_to_status_id_str: '1' },
  ];
  workspace.write('tweets.jsonl', tweets.map((tweet) => JSON.stringify(tweet)).join('\n'));
  const { code, stdout, stderr } = await workspace.threadwise('inspect', 'tweets.jsonl');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^2 messages in 1 thread \(format: twitter\)[^]*depth: The median chain has 2 claims/,
  );
  expect(stderr).toMatch(/no message has a label .* data\.labels/);

  workspace.writePipeline('new', { data: { path: 'tweets.jsonl' } });
  const rendered = await workspace.threadwise('render', 'new', '--input', 'pair', '--json');
  expect(JSON.parse(rendered.stdout)).toMatchObject({ id: '2', split: null, label: null });
});

test('doctor trains on the CPU, and says whether CUDA can be used', async () => {
  const workspace = await createWorkspace();
  workspace.env.CUDA_VISIBLE_DEVICES = '';
  const { stdout } = await workspace.threadwise('doctor');
  expect(stdout).toMatch(
    /CUDA cannot be used:\n {2}- [^]*auto chooses cpu[^]*\n {2}cpu fp32: agrees .*\n( {2}webgpu.*agrees.*\n)*$/,
  );
});

test('plan, where the named device is absent, says how to plan without it', async () => {
  const workspace = await createWorkspace();
  workspace.env.CUDA_VISIBLE_DEVICES = '';
  workspace.writePipeline('gpu', { device: 'cuda' });
  expect((await workspace.threadwise('plan', 'gpu')).stderr).toContain('--no-measure');
  expect((await workspace.threadwise('plan', 'gpu', '--no-measure')).code).toBe(0);
});

test('render shows what the pipeline gives to the model', async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('small', { inputs: ['tc+u+t'], maxTokens: 64 });
  await workspace.run('small', '--until', 'featurise');
  const stored = await readParquet(
    workspace.path('artifacts/small/featurise/tc-u-t/rendered.test.parquet'),
    RENDERED,
  );
  const { stdout } = await workspace.threadwise(
    'render',
    'small',
    '--input',
    'tc+u+t',
    '--split',
    'test',
    '--json',
  );
  const lines = stdout
    .trimEnd()
    .split('\n')
    .map((line): unknown => JSON.parse(line));
  expect(lines).toEqual(
    stored.map(({ tokenCount, ...item }) => ({
      ...item,
      split: 'test',
      tokens: Array<unknown>(tokenCount).fill(expect.any(Number)),
    })),
  );
});

test('render ends quietly when its reader leaves', async () => {
  const workspace = await createWorkspace({ threads: 600 });
  const child = workspace.start('threadwise', [
    'render',
    'data/debates.csv',
    '--encoder',
    './encoder',
    '--json',
  ]);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await Promise.all([once(child, 'close'), text(child.stderr)])).toEqual([[0, null], '']);
});

test('a wrong option exits with 2 and lists the choices', async () => {
  const workspace = await createWorkspace();
  const { code, stderr } = await workspace.threadwise('render', 'data/debates.csv', '--input', 'chain');
  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining('single, pair, near, tc or last<n>, and then any of +initial, +t, +u'),
  ]);
});

test.runIf(process.platform === 'linux')(
  'Ctrl-C stops the training process, and leaves no trace of it',
  async () => {
    const workspace = await createWorkspace();
    workspace.writePipeline('long', { train: { maxEpochs: 10_000, patience: 10_000 } });
    const child = workspace.start('threadwise', ['run', 'long']);
    let progress = '';
    child.stderr.on('data', (chunk) => (progress += String(chunk)));
    await vi.waitUntil(() => progress.includes('tokens/s'), { timeout: 100_000 });
    const trainer = readFileSync(`/proc/${child.pid!}/task/${child.pid!}/children`, 'utf8').trim();
    expect(commandOf(trainer)).toContain('task-holdOut-encoder');

    child.kill('SIGINT');
    expect(await once(child, 'close')).toEqual([130, null]);
    await vi.waitUntil(() => commandOf(trainer) === '', { timeout: 5000 });
    expect(workspace.storedKinds()).not.toContain('train');
    for (const folder of ['scratch', 'locks'])
      expect(readdirSync(workspace.path('.threadwise', folder))).toEqual([]);
  },
);

/** Empty for a process that has ended. */
function commandOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

test('the help of each command has an example of it', async () => {
  const { threadwise } = await createWorkspace();
  const listed = (await threadwise('--help')).stdout.split('Commands:')[1]!.split('Examples:')[0]!;
  const commands = listed.match(/(?<=^ {2})(?!help)\w[\w-]*/gm)!;
  expect(commands).toEqual(expect.arrayContaining(['init', 'run', 'predict', 'export', 'gc']));
  for (const command of commands) {
    expect((await threadwise(command, '--help')).stdout).toContain(`Examples:\n  npx threadwise ${command}`);
  }
});
