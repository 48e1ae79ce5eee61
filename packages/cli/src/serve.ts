import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { UserError } from '@threadwise/contracts';
import { beforeExit, stopping } from '@threadwise/runner';
import { type Server, type ServerOptions, startServer } from '@threadwise/server';
import { display, printable, printResult } from './display.ts';
import type { LoadOptions } from './find-model.ts';
import { builtPrograms } from './programs.ts';

export type ServeOptions = LoadOptions & ServerOptions;

/** Serves a folder that `export` wrote, or a system of a pipeline's last run, over HTTP. */
export function serve(nameOrFolder: string, options: ServeOptions = {}): Promise<Server> {
  // A worker's environment is a copy, which the runtime would not see.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { folder, version } = builtPrograms();
  const workerData = { model: nameOrFolder, options: { ...options, log: undefined } };
  return startServer(new Worker(join(folder, 'serve-worker.js'), { workerData }), version, options);
}

export async function serveUntilStopped(model: string, options: ServeOptions): Promise<void> {
  const token = process.env.THREADWISE_TOKEN;
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw new UserError(
      'THREADWISE_TOKEN is empty, or holds a space or a character outside ASCII. Set it anew, or unset it.',
    );
  const server = await serve(model, { ...options, token, log: (line) => display.print(printable(line)) });
  if (token === undefined && !/^(localhost|127\.|::1$)/.test(options.host ?? 'localhost'))
    display.warn(
      'Anyone who can reach this address can use the model. Set THREADWISE_TOKEN to require a token.',
    );
  await beforeExit(async () => {
    stopping.addEventListener('abort', () => void server.close());
    await printResult(printable(`Serving ${server.system} at ${server.url}`));
    await server.closed;
    // To be stopped is how a server ends well.
    process.exit(0);
  });
}
