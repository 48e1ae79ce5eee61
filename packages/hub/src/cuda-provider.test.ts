import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { createRequire } from 'node:module';
import { type AddressInfo, connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { CUDA_WHEEL, fetchWheel, installLibraries } from './cuda-provider.ts';

const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
const LIBRARY = Buffer.from('machine code');
const wheelOf = (library: Uint8Array) =>
  zipSync({ 'onnxruntime/capi/a.so': library, 'onnxruntime/b.py': LIBRARY });
const BYTES = wheelOf(LIBRARY);
const WHEEL = {
  project: 'gpu',
  name: 'gpu-1.whl',
  size: BYTES.length,
  sha256: sha256(BYTES),
  libraries: { 'a.so': sha256(LIBRARY) },
};

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'threadwise-'));
  vi.stubEnv('XDG_CACHE_HOME', folder);
  for (const name of ['http_proxy', 'HTTP_PROXY', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  return () => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  };
});

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

async function serveIndex(bytes: Uint8Array) {
  const logins: (string | undefined)[] = [];
  const server = createServer(({ url, headers }, response) => {
    logins.push(headers.authorization);
    response.end(
      url === '/simple/gpu/'
        ? '<a href="../../gpu-0.whl">0</a><a href="../../gpu-1.whl#sha256=0">1</a>'
        : url === '/gpu-1.whl'
          ? bytes
          : '',
    );
  });
  return { logins, port: await listen(server) };
}

const fetchFrom = (index: string) => fetchWheel(WHEEL, index, () => undefined);

test("the wheel is of onnxruntime-node's version", () => {
  const { version } = createRequire(import.meta.url)('onnxruntime-node/package.json') as { version: string };
  expect(CUDA_WHEEL.name).toContain(`-${version}-`);
});

test('the wheel comes through a proxy, once, and only its libraries are installed', async () => {
  const { port, logins } = await serveIndex(BYTES);
  let tunnels = 0;
  const proxy = createServer().on('connect', (_, socket) => {
    tunnels++;
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1')).pipe(socket);
  });
  vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${await listen(proxy)}`);
  const index = `http://me:p%40ss@127.0.0.1:${port}/simple`;
  await fetchFrom(index);
  await installLibraries(WHEEL, await fetchFrom(index), folder);
  expect(tunnels).toBeGreaterThan(0);
  expect(logins).toEqual(Array(2).fill(`Basic ${btoa('me:p@ss')}`));
  expect(readdirSync(folder)).toEqual(['a.so', 'threadwise']);
  expect(readFileSync(join(folder, 'a.so'))).toEqual(LIBRARY);
});

test('a download with other bytes is not kept, and the message holds no password', async () => {
  const { port } = await serveIndex(BYTES.toReversed());
  const error = String(
    await fetchFrom(`http://me:secret@127.0.0.1:${port}/simple/`).catch((error: unknown) => error),
  );
  expect(error).toMatch(/wrong checksum/);
  expect(error).not.toContain('secret');
  expect(readdirSync(join(folder, 'threadwise'))).toEqual([]);
});

test.each([
  [wheelOf(Buffer.from('other code')), 'has another a.so than expected'],
  [zipSync({ 'a.py': LIBRARY }), 'has no a.so'],
  [Buffer.from('<html>'), 'cannot be read as a wheel'],
])('a local file that is not the wheel installs nothing (%#)', async (bytes, fault) => {
  writeFileSync(join(folder, 'own.whl'), bytes);
  await expect(installLibraries(WHEEL, join(folder, 'own.whl'), folder)).rejects.toThrow(fault);
  expect(readdirSync(folder)).toEqual(['own.whl']);
});
