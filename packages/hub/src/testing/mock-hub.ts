import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

export const COMMIT = '0123456789'.repeat(4);
const LARGE = 'model.safetensors';

export interface MockHub {
  endpoint: string;
  server: Server;
  files: Map<string, string>;
  /** Such as "HEAD config.json". */
  requests: string[];
  /** The revision of each. */
  revisions: string[];
  /** With a token, the repository is gated. */
  token: string | null;
  /** What goes wrong when the weights are sent. */
  fault: 'cut off' | 'short' | 'corrupt' | 'unavailable' | 'no ranges' | null;
  /** The faults of the next requests for the weights, which come before `fault`. */
  faults: (MockHub['fault'] | 'stalls')[];
  /** The byte from which each request to the file server asked. */
  starts: number[];
  /** The Authorization header of each request to the file server. */
  fileServerTokens: (string | undefined)[];
}

/** One repository, once called "old-name", on loopback. As on the hub, the weights come from a second server. */
export async function startMockHub(repository: string, files: Record<string, string>): Promise<MockHub> {
  const fileServer = await listen((request, response) => {
    hub.fileServerTokens.push(request.headers.authorization);
    const fault = hub.faults.shift() ?? hub.fault;
    const asked = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
    hub.starts.push(asked);
    const start = fault === 'no ranges' ? 0 : asked;
    const content = hub.files.get(LARGE)!.slice(start);
    response.statusCode = start > 0 ? 206 : 200;
    if (fault === 'unavailable') response.writeHead(503).end();
    else if (fault === 'short') response.end(content.slice(0, -1));
    else if (fault === 'corrupt') response.end(`?${content.slice(1)}`);
    else if (fault === 'stalls') response.write(content.slice(0, 1000));
    else if (fault === 'cut off')
      response.write(content.slice(0, 1000), () => setTimeout(() => response.destroy(), 50));
    else response.end(content);
  });

  const main = await listen((request, response) => {
    const [, asked, revision, name] = /^\/(.+)\/resolve\/(\w+)\/(.+)$/.exec(request.url!)!;
    hub.requests.push(`${request.method!} ${name!}`);
    hub.revisions.push(revision!);
    const content = hub.files.get(name!);
    if (asked === 'old-name') {
      response.writeHead(307, { location: `/${repository}/resolve/${revision!}/${name!}` }).end();
    } else if (asked !== repository) {
      response.writeHead(401).end();
    } else if (hub.token !== null && request.headers.authorization !== `Bearer ${hub.token}`) {
      response.writeHead(401, { 'x-error-code': 'GatedRepo' }).end();
    } else if (content === undefined) {
      response.writeHead(404, { 'x-error-code': 'EntryNotFound' }).end();
    } else if (name === LARGE) {
      const linked = { 'x-linked-etag': etag('sha256', content), 'x-linked-size': content.length };
      response.writeHead(302, { 'x-repo-commit': COMMIT, ...linked, location: fileServer.endpoint }).end();
    } else {
      const headers = {
        etag: etag('sha1', `blob ${content.length}\0${content}`),
        'content-length': content.length,
      };
      response.writeHead(200, { 'x-repo-commit': COMMIT, ...headers }).end(content);
    }
  });

  const hub: MockHub = {
    ...main,
    files: new Map(Object.entries(files)),
    requests: [],
    revisions: [],
    token: null,
    fault: null,
    faults: [],
    starts: [],
    fileServerTokens: [],
  };
  return hub;
}

/** A proxy on loopback that notes each host it is asked for, and opens a tunnel to it unless it `refuses`. */
export async function startMockProxy({ refuses = false } = {}) {
  const { server, endpoint } = await listen((_, response) => response.writeHead(405).end());
  const hosts = new Set<string>();
  server.on('connect', ({ url }, client) => {
    hosts.add(url!);
    if (refuses) {
      client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      return;
    }
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(Number(url!.split(':')[1]), '127.0.0.1'), client, () => undefined);
  });
  return { endpoint, hosts };
}

async function listen(listener: RequestListener): Promise<{ server: Server; endpoint: string }> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function etag(algorithm: string, content: string): string {
  return `"${createHash(algorithm).update(content).digest('hex')}"`;
}
