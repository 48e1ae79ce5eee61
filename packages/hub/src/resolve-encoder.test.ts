import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Progress } from '@threadwise/contracts';
import { build } from 'esbuild';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { resolveEncoder } from './resolve-encoder.ts';
import { COMMIT, type MockHub, startMockHub, startMockProxy } from './testing/mock-hub.ts';

vi.mock('node:timers/promises', () => ({ setTimeout: vi.fn(() => Promise.resolve()) }));

const CONFIG = {
  model_type: 'bert',
  vocab_size: 9,
  hidden_size: 4,
  intermediate_size: 4,
  num_hidden_layers: 1,
  num_attention_heads: 1,
  max_position_embeddings: 8,
};
const WEIGHTS = Array.from({ length: 25_000 }, (_, i) => String(i).padStart(8)).join('');
const FILES = { 'config.json': JSON.stringify(CONFIG), 'tokenizer.json': '{}', 'model.safetensors': WEIGHTS };

let hub: MockHub;
let base: string;
let home: string;
let cached: string;
let part: string;

beforeEach(async () => {
  hub = await startMockHub('acme/tiny', FILES);
  [base, home] = [scratchFolder(), scratchFolder()];
  cached = join(home, 'hub', 'models--acme--tiny');
  part = join(cached, 'blobs', `${createHash('sha256').update(WEIGHTS).digest('hex')}.threadwise.incomplete`);
  vi.mocked(setTimeout).mockClear();
  vi.stubEnv('HF_ENDPOINT', `${hub.endpoint}/`);
  vi.stubEnv('HF_HOME', home);
  for (const name of Object.keys(process.env))
    if (/^(HF_HUB_|HF_TOKEN|HUGGINGFACE_|TRANSFORMERS_)/.test(name)) vi.stubEnv(name, '');
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY']) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toLowerCase(), undefined);
  }
});
afterEach(() => vi.unstubAllEnvs());

const resolve = (name = 'acme/tiny') => resolveEncoder(name, { base });

async function expectRefusal(message: string | RegExp, name?: string): Promise<void> {
  const attempt = resolve(name);
  await expect(attempt).rejects.toThrow(message);
  await expect(attempt).rejects.toHaveProperty('name', 'UserError');
  expect(existsSync(join(cached, 'refs', 'main'))).toBe(false);
}

describe('by hub name', () => {
  it("downloads into Python's layout, and reports progress", async () => {
    const reports: Progress[] = [];
    const files = await resolveEncoder('acme/tiny', { base, progress: (report) => reports.push(report) });
    expect(files.weights).toBe(join(cached, 'snapshots', COMMIT, 'model.safetensors'));
    expect(readlinkSync(files.weights)).toBe(
      `../../blobs/${createHash('sha256').update(WEIGHTS).digest('hex')}`,
    );
    expect(readFileSync(files.weights, 'utf8')).toBe(WEIGHTS);
    expect(readFileSync(join(cached, 'refs', 'main'), 'utf8')).toBe(COMMIT);
    expect(readdirSync(join(cached, 'blobs'))).toHaveLength(3);
    expect(reports.at(-1)).toEqual({
      activity: 'downloading model.safetensors',
      unit: 'byte',
      done: 2e5,
      total: 2e5,
    });
  });

  it('uses a complete copy with no request', async () => {
    const first = await resolve();
    hub.requests.length = 0;
    expect(await resolve()).toEqual(first);
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    expect(await resolve()).toEqual(first);
    expect(hub.requests).toEqual([]);
  });

  it('leaves the weights until they are needed', async () => {
    expect(await resolveEncoder('acme/tiny', { base, weights: false })).not.toHaveProperty('weights');
    expect(hub.requests.join()).not.toContain('safetensors');
    hub.requests.length = 0;
    await resolve();
    expect(hub.requests.filter((request) => request.startsWith('GET'))).toEqual(['GET model.safetensors']);
  });

  it('downloads again a file whose content was deleted', async () => {
    const { weights } = await resolve();
    rmSync(join(weights, '..', readlinkSync(weights)));
    expect(readFileSync((await resolve()).weights, 'utf8')).toBe(WEIGHTS);
  });

  it('pins a revision, whose copy is kept apart from that of main, and tells its commit', async () => {
    const commits: string[] = [];
    await resolveEncoder('acme/tiny@v1', { base, atCommit: (commit) => commits.push(commit) });
    expect([commits, readdirSync(join(cached, 'refs')), hub.revisions[0]]).toEqual([[COMMIT], ['v1'], 'v1']);
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    expect((await resolve(`acme/tiny@${COMMIT}`)).config).toContain(COMMIT);
    await expectRefusal('HF_HUB_OFFLINE is set');
  });

  it('fetches a vocabulary with its settings, and the shards that an index names', async () => {
    vi.stubEnv('XDG_CACHE_HOME', home);
    const shard = `\x02${'\0'.repeat(7)}{}`;
    hub.files.delete('tokenizer.json');
    hub.files.delete('model.safetensors');
    hub.files
      .set('vocab.txt', '[UNK]\n[CLS]\n[SEP]\n')
      .set('tokenizer_config.json', '{"do_lower_case": false}');
    hub.files
      .set('model.safetensors.index.json', '{"weight_map": {"a": "one", "b": "two"}}')
      .set('one', shard)
      .set('two', shard);
    const files = await resolve();
    expect(readFileSync(files.tokenizer, 'utf8')).toContain('"lowercase":false');
    expect(hub.requests).toEqual(expect.arrayContaining(['GET one', 'HEAD two']));
    hub.requests.length = 0;
    expect([await resolve(), hub.requests]).toEqual([files, []]);
  });

  it("prefers the hub's usual file to an older form that lies in the cache", async () => {
    const { weights } = await resolve();
    rmSync(weights);
    writeFileSync(join(weights, '../pytorch_model.bin'), '');
    expect((await resolve()).weights).toBe(weights);
  });

  it('refuses a tokenizer that it cannot make before it fetches the weights', async () => {
    vi.stubEnv('XDG_CACHE_HOME', home);
    hub.files.delete('tokenizer.json');
    hub.files
      .set('vocab.txt', 'a 1')
      .set('tokenizer_config.json', '{"tokenizer_class": "BertweetTokenizer"}');
    await expectRefusal('take another encoder');
    expect(hub.requests).not.toContain('GET model.safetensors');
  });

  it('allows two downloads at once', async () => {
    for (const { weights } of await Promise.all([resolve(), resolve()])) {
      expect(readFileSync(weights, 'utf8')).toBe(WEIGHTS);
    }
  });

  it('follows a renamed repository, and prefers HF_HUB_CACHE', async () => {
    vi.stubEnv('HF_HUB_CACHE', join(home, 'elsewhere'));
    expect((await resolve('old-name')).config).toContain(join(home, 'elsewhere', 'models--old-name'));
  });

  it('explains a gated model, and sends the token to the hub alone', async () => {
    hub.token = 'hf_test';
    await expectRefusal(/acme\/tiny is gated.*HF_TOKEN/);
    vi.stubEnv('HF_TOKEN', 'hf_test');
    await resolve();
    expect(hub.fileServerTokens).toEqual([undefined]);
  });

  it('reads the token that a login has saved', async () => {
    hub.token = 'hf_test';
    writeFileSync(join(home, 'token'), 'hf_test\n');
    expect(readFileSync((await resolve()).weights, 'utf8')).toBe(WEIGHTS);
  });

  it('keeps a malformed token out of its message', async () => {
    vi.stubEnv('HF_TOKEN', 'hf_test\nmore');
    await expectRefusal(/^(?!.*hf_test).*HF_TOKEN/s);
  });

  it('refuses an unsupported encoder before any other file', async () => {
    hub.files.set('config.json', JSON.stringify({ ...CONFIG, model_type: 'gpt2' }));
    await expectRefusal(/acme\/tiny is not supported.*"gpt2"/);
    expect(hub.requests).toEqual(['HEAD config.json', 'GET config.json']);
  });

  it.each(['tokenizer.json', 'model.safetensors'])('says how to make a missing %s', async (name) => {
    hub.files.delete(name);
    await expectRefusal(new RegExp(`acme/tiny has no ${name}.*save_pretrained`));
    expect(hub.requests.filter((request) => request.startsWith('GET'))).toEqual(['GET config.json']);
  });

  it.each(['short', 'corrupt', 'unavailable'] as const)(
    'uses nothing of a download that is %s, and succeeds next time',
    async (fault) => {
      hub.fault = fault;
      await expectRefusal(/Could not download the encoder acme\/tiny from http.*run again/);
      expect(readdirSync(join(cached, 'snapshots', COMMIT))).toEqual(['config.json', 'tokenizer.json']);
      expect(readdirSync(join(cached, 'blobs'))).toHaveLength(fault === 'short' ? 3 : 2);
      hub.fault = null;
      expect(readFileSync((await resolve()).weights, 'utf8')).toBe(WEIGHTS);
    },
  );

  it('goes on from each cut, for as long as it gets further', async () => {
    hub.faults = [...Array<'cut off'>(8).fill('cut off'), 'unavailable'];
    expect(readFileSync((await resolve()).weights, 'utf8')).toBe(WEIGHTS);
    expect([hub.starts.length, hub.starts.at(-1)! > 4000]).toEqual([10, true]);
    expect(readdirSync(join(cached, 'blobs'))).toHaveLength(3);
  });

  it('goes on from where a killed process was', async () => {
    const outfile = join(base, 'download.cjs');
    const contents = "require('./resolve-encoder.ts').resolveEncoder('acme/tiny', { base: '.' });";
    await build({
      stdin: { contents, resolveDir: import.meta.dirname },
      bundle: true,
      platform: 'node',
      outfile,
      logLevel: 'error',
    });
    hub.faults = ['stalls'];
    const child = spawn(process.execPath, [outfile], { cwd: base, stdio: 'inherit' });
    onTestFinished(() => void child.kill('SIGKILL'));
    await vi.waitUntil(() => statSync(part, { throwIfNoEntry: false })?.size === 1000, { timeout: 60_000 });
    child.kill('SIGKILL');
    await once(child, 'close');
    // In place of waiting for its lock to lapse.
    utimesSync(`${part}.lock`, 1000, 1000);
    expect(readFileSync((await resolve()).weights, 'utf8')).toBe(WEIGHTS);
    expect(hub.starts).toEqual([0, 1000]);
  }, 120_000);

  it.each([
    ['a damaged part', 'junk', null, [4, 0]],
    ['a part that is too long', `${WEIGHTS}!`, null, [0]],
    ['a part that is whole', WEIGHTS, null, []],
    ['a server that knows no ranges', WEIGHTS.slice(0, 9), 'no ranges', [9]],
  ] as const)('gets the right bytes from %s', async (_, kept, fault, starts) => {
    mkdirSync(join(cached, 'blobs'), { recursive: true });
    writeFileSync(part, kept);
    hub.fault = fault;
    expect(readFileSync((await resolve()).weights, 'utf8')).toBe(WEIGHTS);
    expect(hub.starts).toEqual(starts);
  });

  it('waits as long as a busy hub asks, and gives up after five tries', async () => {
    const asks = [{ 'retry-after': '7' }, { ratelimit: '"resolvers";r=0;t=55' }];
    hub.server.removeAllListeners('request').on('request', (_, response) => {
      const headers = asks.shift();
      response.writeHead(headers ? 429 : 500, headers).end();
    });
    await expectRefusal('answered 500');
    expect(vi.mocked(setTimeout).mock.calls.flat()).toEqual([7000, 55_000, 2000, 4000]);
  });

  it("reads Python's other variables", async () => {
    hub.token = 'hf_test';
    writeFileSync(join(base, 'secret'), 'hf_test\n');
    vi.stubEnv('HF_TOKEN_PATH', join(base, 'secret'));
    vi.stubEnv('HUGGINGFACE_HUB_CACHE', '${HF_HOME}/older');
    vi.stubEnv('TRANSFORMERS_OFFLINE', '1');
    await expectRefusal('TRANSFORMERS_OFFLINE is set');
    vi.stubEnv('HF_HUB_OFFLINE', '0');
    expect((await resolve()).config).toContain(join(home, 'older'));
    vi.stubEnv('HF_HUB_CACHE', join(home, 'newer'));
    expect((await resolve()).config).toContain(join(home, 'newer'));
  });

  it('names both places where an unknown encoder was looked for', async () => {
    await expectRefusal(
      `there is no folder ${join(base, 'acme', 'tinny')}, and ${hub.endpoint}`,
      'acme/tinny',
    );
  });

  it.each([401, 403, 404])('sends the user to the name and the token after a %i', async (status) => {
    hub.server.removeAllListeners('request').on('request', (_, response) => response.writeHead(status).end());
    await expectRefusal(/Check the name \(owner\/name\).*HF_TOKEN/);
  });

  it('explains a hub that hangs up', async () => {
    hub.server.on('connection', (socket) => socket.destroy());
    await expectRefusal(/Could not download .* Check the connection/);
  });

  it('explains a cache that cannot be written', async () => {
    writeFileSync(join(home, 'hub'), '');
    await expectRefusal(`Make sure that ${join(home, 'hub')} is writable`);
  });

  it('makes no request when offline', async () => {
    vi.stubEnv('HF_HUB_OFFLINE', 'True');
    await expectRefusal('HF_HUB_OFFLINE is set');
    expect(hub.requests).toEqual([]);
  });
});

describe('from a folder', () => {
  let folder: string;
  beforeEach(() => {
    folder = join(base, 'models', 'mine');
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
  });
  afterEach(() => expect(hub.requests).toEqual([]));

  it('takes a relative, absolute or home path', async () => {
    vi.stubEnv('HOME', base);
    for (const path of ['models/mine', './models/mine/', folder, '~/models/mine']) {
      expect((await resolve(path)).weights).toBe(join(folder, 'model.safetensors'));
    }
  });

  it.each(['models/mien', './mine', 'a/b/c', 'my model'])('knows %s for a mistyped path', async (path) => {
    await expectRefusal(`The encoder folder ${join(base, path)} does not exist`, path);
  });

  it('asks for the folder when given a file', async () => {
    await expectRefusal('is a file. Give the folder', 'models/mine/model.safetensors');
  });

  it('needs the weights only when they are asked for', async () => {
    rmSync(join(folder, 'model.safetensors'));
    await expectRefusal(/has no model.safetensors.*save_pretrained/, folder);
    expect((await resolveEncoder(folder, { base, weights: false })).config).toBe(join(folder, 'config.json'));
  });

  it('recognises a clone made without Git LFS', async () => {
    writeFileSync(join(folder, 'model.safetensors'), 'version https://git-lfs.github.com/spec/v1\nsize 9\n');
    await expectRefusal('git lfs pull', folder);
  });
});

describe('behind a proxy', () => {
  it('reaches the hub and its file server through it', async () => {
    const proxy = await startMockProxy();
    vi.stubEnv('HTTP_PROXY', proxy.endpoint);
    expect(readFileSync((await resolve()).weights, 'utf8')).toBe(WEIGHTS);
    expect(proxy.hosts).toContain(new URL(hub.endpoint).host);
    expect(proxy.hosts.size).toBe(2);
  });

  it('names HTTPS_PROXY when that proxy refuses', async () => {
    const proxy = await startMockProxy({ refuses: true });
    vi.stubEnv('HTTPS_PROXY', proxy.endpoint);
    vi.stubEnv('HF_ENDPOINT', hub.endpoint.replace('http', 'https'));
    await expectRefusal('HTTPS_PROXY');
    expect([...proxy.hosts]).toEqual([new URL(hub.endpoint).host]);
  });

  it('passes it by for a host in NO_PROXY', async () => {
    const proxy = await startMockProxy({ refuses: true });
    vi.stubEnv('HTTP_PROXY', proxy.endpoint);
    vi.stubEnv('NO_PROXY', '127.0.0.1');
    await resolve();
    expect(proxy.hosts.size).toBe(0);
  });
});
