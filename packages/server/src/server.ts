import type { Worker } from 'node:worker_threads';
import { UserError } from '@threadwise/contracts';
import type { FastifyError } from 'fastify';
import { describeApi } from './openapi.ts';
import { openQueue } from './queue.ts';

/** A client that stalls is cut off after this, and so holds up no shutdown for longer. */
const REQUEST_TIMEOUT_MS = 30_000;

export interface ServerOptions {
  /** 127.0.0.1 by default. */
  host?: string;
  /** 8000 by default. With 0, any free one. */
  port?: number;
  /** With it, /classify and /metrics need the header "Authorization: Bearer <token>". */
  token?: string;
  /** In bytes; 1,000,000 by default. */
  maxBody?: number;
  /** Requests that may wait for the model; 256 by default. */
  maxQueue?: number;
  /** Hears of the device and of any caveat. Never of a request. */
  log?: (line: string) => void;
}

export interface Server {
  url: string;
  /** The row of the pipeline's results that is served. */
  system: string;
  /** Answers the requests that it has taken, and frees the model. */
  close: () => Promise<void>;
  /** Settles once the server has ended. It rejects if that was because the model failed. */
  closed: Promise<void>;
}

/** `worker` runs `answerInWorker`. */
export async function startServer(worker: Worker, version: string, options: ServerOptions): Promise<Server> {
  const {
    host = '127.0.0.1',
    port = 8000,
    token,
    maxBody = 1_000_000,
    maxQueue = 256,
    log = () => undefined,
  } = options;
  const queue = await openQueue(worker, log);
  // Late, so that no other command loads them.
  const [{ default: fastify }, { default: bearerAuth }, { createMetrics }] = await Promise.all([
    import('fastify'),
    import('@fastify/bearer-auth'),
    import('./metrics.ts'),
  ]);
  const metrics = createMetrics(queue.waiting);
  const app = fastify({ bodyLimit: maxBody, requestTimeout: REQUEST_TIMEOUT_MS });

  // The worker parses it, so that no body holds this thread up.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'string' }, (_, body, done) => done(null, body));
  const hints: Record<number, string> = {
    413: `The body is over ${maxBody} bytes. Send fewer threads at a time.`,
    415: 'Send the body with "Content-Type: application/json".',
  };
  app.setErrorHandler<FastifyError>(({ statusCode = 500, message }, _, reply) =>
    reply.code(statusCode).send({ error: hints[statusCode] ?? message }),
  );
  app.setNotFoundHandler((_, reply) =>
    reply.code(404).send({ error: 'There is no such route. /openapi.json lists them.' }),
  );
  app.addHook('onResponse', ({ routeOptions }, { statusCode, elapsedTime }, done) => {
    metrics.seconds.observe({ route: routeOptions.url ?? 'other', status: statusCode }, elapsedTime / 1000);
    done();
  });

  let isClosing = false;
  // A connection that was kept alive would keep the server open.
  app.addHook('onSend', (_, reply, payload, done) => {
    if (isClosing) void reply.header('connection', 'close');
    done(null, payload);
  });

  app.get('/health', () => ({ status: 'ok', ...queue.served }));
  app.get('/openapi.json', () => describeApi(queue.served, version, token !== undefined));
  await app.register(async (guarded) => {
    if (token !== undefined) await guarded.register(bearerAuth, { keys: [token] });
    guarded.get('/metrics', async (_, reply) =>
      reply.type(metrics.registry.contentType).send(await metrics.registry.metrics()),
    );
    guarded.post<{ Body?: string }>('/classify', async ({ body = '', socket }, reply) => {
      const answer = queue.waiting() < maxQueue && (await queue.ask(body, () => !socket.destroyed));
      if (!answer)
        return reply.code(503).header('retry-after', 1).send({ error: 'The server is busy. Try again.' });
      metrics.predictions.inc(answer.predictions);
      return reply.code(answer.status).type('application/json').send(answer.body);
    });
  });

  const url = await app.listen({ host, port }).catch(async (error: unknown) => {
    await queue.close();
    throw new UserError(
      `Cannot listen on ${host}, port ${port} (${(error as Error).message}). Choose another.`,
    );
  });
  const stopListening = () => {
    isClosing = true;
    const cutOff = setTimeout(() => app.server.closeAllConnections(), REQUEST_TIMEOUT_MS);
    return app.close().finally(() => clearTimeout(cutOff));
  };
  const closed = queue.ended.finally(stopListening);
  return { url, system: queue.served.system, closed, close: () => stopListening().then(queue.close) };
}
