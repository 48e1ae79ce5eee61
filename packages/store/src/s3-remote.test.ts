import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { S3_ENVIRONMENT } from '../../../test/support/s3-server.ts';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { s3Remote } from './s3-remote.ts';
import { produce } from './store.ts';
import { taskKey } from './task-record.ts';
import { fetchBlob, fetchRecord, send } from './transfer.ts';

const TASK = { kind: 'train', code: 'c'.repeat(64), settings: {}, inputs: {} };
const KEY = taskKey(TASK);
const url = 's3://lab';
const signed = (endpoint?: string) =>
  s3Remote({ url, endpoint }, { accessKeyId: 'threadwise', secretAccessKey: 'not-a-secret' });

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^AWS_|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(S3_ENVIRONMENT)) vi.stubEnv(name, value);
});

async function computed(content: string) {
  const store = scratchFolder();
  const record = await produce(store, TASK, (out) => {
    writeFileSync(join(out, 'a'), content);
    return Promise.resolve({ facts: {}, log: [] });
  });
  return { store, record, outputs: record.outputs };
}

type Refusal = [status: number, code: string, headers?: Record<string, string>];

/** A bucket on loopback that has conditional writes, and first asks `refuse` about each request. */
async function startBucket(refuse: (request: IncomingMessage) => Refusal | false = () => false) {
  const objects = new Map<string, Buffer>();
  const requests: IncomingMessage[] = [];
  async function answer(request: IncomingMessage, response: ServerResponse) {
    const fail = (...[status, code, headers]: Refusal) =>
      response.writeHead(status, headers).end(`<Error><Code>${code}</Code></Error>`);
    const [name, body] = [new URL(request.url!, 'http://any').pathname, await buffer(request)];
    requests.push(request);
    const [refusal, found] = [refuse(request), objects.get(name)];
    if (refusal) return fail(...refusal);
    if (request.method !== 'PUT')
      return found
        ? response.writeHead(200, { 'content-length': found.length }).end(found)
        : fail(404, 'NoSuchKey');
    if (found && request.headers['if-none-match'] === '*') return fail(412, 'PreconditionFailed');
    objects.set(name, body);
    return response.end();
  }
  const server = createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return {
    server,
    objects,
    requests,
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  };
}

test('of two results that are pushed at once, one stays and the other is told so', async () => {
  const remote = signed((await startBucket()).endpoint);
  const both = [await computed('mine'), await computed('theirs')];
  const states = (await Promise.all(both.map((one) => send(remote, one.store, one, false)))).map(
    ({ state }) => state,
  );
  expect([...states].sort()).toEqual(['differs', 'sent']);
  expect(await fetchRecord(remote, KEY)).toEqual(both[states.indexOf('sent')]!.record);
});

test.each([
  [501, 'Unsupported'],
  [400, 'NotImplemented'],
])('a server that answers a conditional write with %i still takes a result', async (status, code) => {
  const { endpoint } = await startBucket(({ headers }) => 'if-none-match' in headers && [status, code]);
  const [remote, mine] = [signed(endpoint), await computed('mine')];
  await send(remote, mine.store, mine, false);
  expect(await fetchRecord(remote, KEY)).toEqual(mine.record);
});

test.each([
  [301, 'PermanentRedirect'],
  [400, 'AuthorizationHeaderMalformed'],
])("a %i that names the bucket's region is followed once and for all", async (status, code) => {
  const isAstray = ({ headers }: IncomingMessage) => !headers.authorization!.includes('/eu-north-1/s3/');
  const { endpoint, requests } = await startBucket(
    (request) => isAstray(request) && [status, code, { 'x-amz-bucket-region': 'eu-north-1' }],
  );
  const mine = await computed('mine');
  // By force, so that the first request is an upload.
  await send(signed(endpoint), mine.store, mine, true);
  expect(await fetchRecord(signed(endpoint), KEY)).toEqual(mine.record);
  expect(requests.map(isAstray)).toEqual([true, false, false, true, false]);
});

test('without credentials a public bucket is read unsigned, and a refusal names the cause', async () => {
  const { endpoint, requests } = await startBucket(
    ({ method, headers }) => method === 'PUT' && !headers.authorization && [403, 'AccessDenied'],
  );
  const mine = await computed('mine');
  await send(signed(endpoint), mine.store, mine, false);
  requests.length = 0;
  const failing = (message: string) => s3Remote({ url, endpoint }, () => Promise.reject(new Error(message)));

  const remote = failing('Could not load credentials from any providers');
  expect(await fetchRecord(remote, KEY)).toEqual(mine.record);
  expect(await fetchBlob(remote, scratchFolder(), mine.outputs[0]!)).toBe('whole');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  await expect(send(remote, mine.store, mine, true)).rejects.toThrow('no AWS credentials were found');
  await expect(fetchRecord(failing('Token is expired'), KEY)).rejects.toThrow('Token is expired');
});

test.each(['file', 'variable'])('an endpoint from an AWS %s is addressed by path', async (source) => {
  const bucket = await startBucket();
  // An IP address would be addressed by path anyway.
  const endpoint = bucket.endpoint.replace('127.0.0.1', 'localhost');
  const file = join(scratchFolder(), 'config');
  writeFileSync(file, `[default]\nendpoint_url = ${endpoint}\n`);
  if (source === 'file') vi.stubEnv('AWS_CONFIG_FILE', file);
  else vi.stubEnv('AWS_ENDPOINT_URL', endpoint);
  // Whatever address the client makes of it, the request goes to the mock.
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, bucket.endpoint);
  expect(await fetchRecord(signed(), KEY)).toBeUndefined();
  expect(bucket.requests[0]!.url).toContain(`${endpoint}/lab/results/`);
});

test('requests go through HTTP_PROXY, but not to a host in NO_PROXY', async () => {
  const [bucket, proxy, mine] = [await startBucket(), await startBucket(), await computed('mine')];
  const { endpoint } = bucket;
  vi.stubEnv('HTTP_PROXY', proxy.endpoint);
  await send(signed(endpoint), mine.store, mine, false);
  expect(await fetchBlob(signed(endpoint), scratchFolder(), mine.outputs[0]!)).toBe('whole');
  expect([proxy.objects.size, bucket.requests.length]).toEqual([2, 0]);
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  expect(await fetchRecord(signed(endpoint), KEY)).toBeUndefined();
  expect(bucket.requests).toHaveLength(1);
});

test('HTTPS_PROXY is asked for a tunnel', async () => {
  const [bucket, proxy] = [await startBucket(), await startBucket()];
  const hosts = new Set<string | undefined>();
  proxy.server.on('connect', ({ url }, client) => {
    hosts.add(url);
    client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  vi.stubEnv('HTTPS_PROXY', proxy.endpoint);
  const endpoint = bucket.endpoint.replace('http', 'https');
  await expect(fetchRecord(signed(endpoint), KEY)).rejects.toThrow(/proxy.*403/i);
  expect([...hosts]).toEqual([new URL(endpoint).host]);
});
