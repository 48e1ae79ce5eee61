import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { createWorkspace } from '../support/workspace.ts';

/** From scripts/mlflow-install.sh. */
const MLFLOW = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'threadwise/mlflow/bin/mlflow');

interface LoggedRun {
  info: { run_id: string; run_name: string; status: string };
  data: Record<'metrics' | 'params' | 'tags', { key: string; value: string | number }[]>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function startMlflow(port: number): Promise<void> {
  const folder = scratchFolder();
  const options = ['--host', '127.0.0.1', '--port', String(port), '--workers', '1'];
  const server = spawn(MLFLOW, ['server', ...options, '--backend-store-uri', `sqlite:///${folder}/runs.db`], {
    cwd: folder,
    detached: true,
    stdio: 'ignore',
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      MLFLOW_DISABLE_TELEMETRY: 'true',
      DO_NOT_TRACK: 'true',
      MLFLOW_MODEL_CATALOG_URI: '',
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
    },
  });
  onTestFinished(() => void process.kill(-server.pid!, 'SIGKILL'));
  while (server.exitCode === null && !(await fetch(`http://127.0.0.1:${port}/health`).catch(() => null))?.ok)
    await setTimeout(200);
}

test.skipIf(!existsSync(MLFLOW))('a run is logged once, with no text, when the server is there', async () => {
  const [workspace, port] = [await createWorkspace(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const systems = [{ name: 'n+gram & co', model: 'ngram' }];
  workspace.write(
    'pipelines/forum.yaml',
    JSON.stringify({ data: { path: 'data/debates.csv' }, systems, mlflow: { url } }),
  );
  const run = () => workspace.threadwise('run', 'forum', '--until', 'evaluate');

  expect(await run()).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('not logged to MLflow') as string,
  });
  await startMlflow(port);
  expect((await run()).stderr + (await run()).stderr).not.toContain('MLflow');

  const response = await fetch(`${url}/api/2.0/mlflow/runs/search`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ experiment_ids: ['1'], order_by: ['attributes.start_time'] }),
  });
  const { runs } = (await response.json()) as { runs: LoggedRun[] };
  expect(runs.map(({ info }) => `${info.run_name}: ${info.status}`)).toEqual([
    'forum 1: FINISHED',
    'structure: FINISHED',
    'n+gram & co: FINISHED',
  ]);
  const [parent, , nested] = runs as [LoggedRun, LoggedRun, LoggedRun];
  const { score } = (await workspace.results('forum')).systems.at(-1)!;
  expect(nested.data.metrics.find(({ key }) => key === 'test_macroF1')!.value).toBe(score.mean);
  expect(nested.data.tags).toContainEqual({ key: 'mlflow.parentRunId', value: parent.info.run_id });
  expect(parent.data.params).toContainEqual({ key: 'data.path', value: 'data/debates.csv' });
  const logged = JSON.stringify(runs);
  expect(workspace.debates.flat().filter(({ text }) => logged.includes(text))).toEqual([]);
});
