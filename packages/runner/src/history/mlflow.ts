import { type Results, SCORE_KEYS, type SystemResult } from '@threadwise/contracts';
import { chunks } from '@threadwise/lists';
import type { Pipeline } from '@threadwise/pipeline';
import type { Run } from '../run/run.ts';
import { settingsOf } from './remember.ts';

/** Logs a run's settings and scores through MLflow's REST API: a parent run, and a nested one for each system. */
const TIMEOUT_MS = 20_000;
/** MLflow's limits: parameters in one request, and the characters of a value. */
const [MOST_PARAMETERS, LONGEST_VALUE] = [100, 500];
const KEY_TAG = 'threadwise.results';

type Server = NonNullable<Pipeline['mlflow']>;

interface Entry {
  name: string;
  parameters: object;
  metrics: Record<string, number | undefined>;
  tags: Record<string, string>;
}

/** Once for each `key`. A run goes on without the server, and the next one tries again. */
export async function logToMlflow(
  { pipeline, observer }: Run,
  number: number,
  key: string,
  results: Results,
): Promise<void> {
  const server = pipeline.mlflow!;
  try {
    const experiment = await experimentId(server, server.experiment ?? pipeline.name);
    const filter = `tags.\`${KEY_TAG}\` = '${key}' and attributes.status = 'FINISHED'`;
    const { runs } = await call<{ runs?: unknown[] }>(server, 'runs/search', {
      experiment_ids: [experiment],
      filter,
    });
    if (runs?.length) return;

    const systems = results.systems.filter(({ role }) => role !== 'dummy');
    const best = systems.find(({ name }) => name === results.verdict.headline);
    const whole = {
      name: `${pipeline.name} ${number}`,
      parameters: settingsOf(pipeline),
      metrics: best ? metricsOf(best, results) : {},
      tags: { [KEY_TAG]: key, 'threadwise.best': best?.name ?? '' },
    };
    await logRun(server, experiment, whole, async (parent) => {
      for (const system of systems) {
        const { name, model, input, encoder, settings } = system;
        const entry = {
          name,
          parameters: { model, input, encoder, ...settings },
          metrics: metricsOf(system, results),
        };
        await logRun(server, experiment, { ...entry, tags: { 'mlflow.parentRunId': parent } });
      }
    });
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    observer.warn(
      `The run was not logged to MLflow at ${server.url} (${message}). The next run tries again.`,
    );
  }
}

function metricsOf(system: SystemResult, { metric }: Results): Entry['metrics'] {
  return {
    ...Object.fromEntries(SCORE_KEYS.map((key) => [`test_${key}`, system[key].mean])),
    [`test_${metric}`]: system.score.mean,
    [`test_${metric}_sd`]: system.score.n > 1 ? system.score.sd : undefined,
    [`validation_${metric}`]: system.validationScore?.mean,
  };
}

async function experimentId(server: Server, name: string): Promise<string> {
  const query = `experiments/get-by-name?${new URLSearchParams({ experiment_name: name }).toString()}`;
  const { experiment } = await call<{ experiment?: { experiment_id: string } }>(server, query);
  return (experiment ?? (await call<{ experiment_id: string }>(server, 'experiments/create', { name })))
    .experiment_id;
}

/** It is finished last, so one that was cut short is logged again. */
async function logRun(
  server: Server,
  experiment: string,
  entry: Entry,
  logNested?: (id: string) => Promise<void>,
): Promise<void> {
  const timestamp = Date.now();
  const { run } = await call<{ run: { info: { run_id: string } } }>(server, 'runs/create', {
    experiment_id: experiment,
    run_name: entry.name,
    start_time: timestamp,
    tags: Object.entries(entry.tags).map(([key, value]) => ({ key, value })),
  });
  const { run_id } = run.info;
  const metrics = Object.entries(entry.metrics).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value, timestamp },
  );
  await call(server, 'runs/log-batch', { run_id, metrics });
  for (const params of chunks(parametersOf(entry.parameters), MOST_PARAMETERS))
    await call(server, 'runs/log-batch', { run_id, params });
  await logNested?.(run_id);
  await call(server, 'runs/update', { run_id, status: 'FINISHED', end_time: Date.now() });
}

function parametersOf(settings: object, prefix = ''): { key: string; value: string }[] {
  return Object.entries(settings).flatMap(([name, value]: [string, unknown]) => {
    if (value === null) return [];
    if (typeof value === 'object' && !Array.isArray(value)) return parametersOf(value, `${prefix}${name}.`);
    return {
      key: prefix + name,
      value: (typeof value === 'string' ? value : JSON.stringify(value)).slice(0, LONGEST_VALUE),
    };
  });
}

/** With a body it is a POST. A GET of what does not exist gives an empty object. */
async function call<Answer>({ url }: Server, route: string, body?: object): Promise<Answer> {
  const response = await fetch(`${url.replace(/\/$/, '')}/api/2.0/mlflow/${route}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...credentials() },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer = (await response.json().catch(() => null)) as {
    error_code?: string;
    message?: string;
  } | null;
  if (answer && (response.ok || (!body && answer.error_code === 'RESOURCE_DOES_NOT_EXIST')))
    return answer as Answer;
  throw new Error(answer?.message ?? `status ${response.status}, with no answer of MLflow's`);
}

/** From the variables that MLflow's own client reads. */
function credentials(): { authorization?: string } {
  const {
    MLFLOW_TRACKING_USERNAME: user,
    MLFLOW_TRACKING_PASSWORD: password,
    MLFLOW_TRACKING_TOKEN: token,
  } = process.env;
  if (user && password)
    return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` };
  // An error for a bad header would quote it.
  if (token && !/^[!-~]+$/.test(token))
    throw new Error('MLFLOW_TRACKING_TOKEN holds a space or a character outside ASCII');
  return token ? { authorization: `Bearer ${token}` } : {};
}
